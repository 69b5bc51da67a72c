// From a log as CI saves it to the text that Terraform printed.
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../support/collections';
import { parseJson, stringAt } from '../support/json';

/** Stands on a line of its own where a diagnostic's frame, or the output of one source, ends. */
export const BOUNDARY = '╵';

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;

/** What runners and wrappers put before each line. Several may follow each other. */
const PREFIXES = [
  String.raw`\[?${TIME}\]?:?(?: \d\d[OE]\+?)?`, // timestamps, and GitLab's stream marks
  String.raw`(?:STDOUT|STDERR|ERROR|WARN|INFO) +(?:\[[^\]]{0,300}\] )?(?:terraform|tofu)(?:\.exe)?:`, // Terragrunt
  String.raw`\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\](?: +(?:provider|plugin|terraform-provider)[\w.-]*:)?`, // TF_LOG
  String.raw`##\[\w+\]|::\w+::|#\d+ \d+\.\d+ `, // GitHub, Azure Pipelines, docker build
  String.raw`\[[\w./-]{1,200}\](?= |$)`, // a parallel branch of Jenkins, and older Terragrunt
  String.raw`[\w.-]{1,80}(?: \w{1,20})? {1,40}\|(?= |$)`, // docker compose
  '>(?= |$)', // a quotation
];
const GITHUB_STEP = String.raw`[^\t]{1,200}\t[^\t]{1,200}\t\ufeff?(?=\d{4}-)`; // gh run view --log
const PREFIX = new RegExp(String.raw`^(?:${GITHUB_STEP})?(?:[ \t]*(?:${PREFIXES.join('|')})){0,8}`);

/** Terraform's frame, also as it looks when its UTF-8 was taken for a Windows code page. */
const FRAME = /^(?:[^│╷╵]{0,200}?(?:(│|â”‚|Γöé|Ôöé)|╷|╵|â•[·µ]|Γò[╖╡]|Ôò[ÀÁ])|[ \t]*(\|))/;
const PROVIDER_SOURCE = /(terraform-provider-[\w.-]+):/;
const UNIT_SOURCE = /(\[[^\]]*\]) (?:terraform|tofu)(?:\.exe)?:/;

/** A regular expression can run out of stack on a longer one. */
const LONGEST_LINE = 1_000_000;

interface Line {
  /** The provider or the Terragrunt unit that wrote it, or nothing. */
  source: string;
  readonly text: string;
}

export function cleanLog(log: string): string {
  const lines = log
    .split(/\r\n?|\n/)
    .flatMap(unpack)
    .map((line) => withoutPrefix(line.slice(0, LONGEST_LINE)));
  // Terraform 0.12 prints the first line of a provider's panic without saying whose it is.
  for (const [at, line] of lines.entries())
    if (!line.source && line.text.startsWith('panic: ')) line.source = lines[at + 1]?.source ?? '';
  // Sources that run at once write between each other's lines.
  return [...groupBy(lines, ({ source }) => source)]
    .map(([source, own]) => withCrashHeader(source, withoutFrames(own.map(({ text }) => text))))
    .join(`\n${BOUNDARY}\n`);
}

/** A line of `terraform plan -json`, of `TF_LOG=json`, or of Terragrunt's JSON log may hold several lines. */
function unpack(line: string): string[] {
  const start = line.search(/\{"(?:@level|@caller|time|level)":/);
  const event = start < 0 ? undefined : parseJson(line.slice(start));
  const message = stringAt(event, '@message') ?? stringAt(event, 'msg');
  if (message === undefined) return [line];
  const module = stringAt(event, '@module') ?? '';
  if (module.startsWith('provider.')) return [`[DEBUG] ${module}: ${message}`];
  const detail = stringAt(event, 'diagnostic', 'detail');
  if (detail === undefined) return message.split('\n');
  const address = stringAt(event, 'diagnostic', 'address');
  const block = stringAt(event, 'diagnostic', 'snippet', 'context');
  const subject = address ? `with ${address},` : block ? `on file line 1, in ${block}:` : '';
  return ['╷', ...[message, subject, ...detail.split('\n')].map((text) => `│ ${text}`), BOUNDARY];
}

function withoutPrefix(coloured: string): Line {
  const line = stripVTControlCharacters(
    coloured.replace(/(?:\^\[|\\u001b|\\033|\\x1b|[␛\ufffd])(?=\[)/g, '\x1b'),
  ).replace(/\[(?:0|1|4|[39]\d)m/g, '');
  const prefix = PREFIX.exec(line)?.[0] ?? '';
  const source = (PROVIDER_SOURCE.exec(prefix) ?? UNIT_SOURCE.exec(prefix))?.[1] ?? '';
  return { source, text: line.slice(prefix.length) };
}

function withoutFrames(lines: readonly string[]): string {
  let position: 'outside' | 'title' | 'detail' = 'outside';
  const texts = lines.map((line) => {
    const [frame = '', side, plainSide] = FRAME.exec(line) ?? [];
    const text = line.slice(frame.length);
    if (!side && !plainSide) {
      position = frame ? 'title' : 'outside';
      return frame ? `${BOUNDARY}\n${text}` : text;
    }
    // A detail may quote another program's error, which is no diagnostic of its own.
    if (position === 'detail' && /^\s*Error: /.test(text)) return `"${text}`;
    if (position === 'title' && text.trim()) position = 'detail';
    return text;
  });
  return texts.join('\n');
}

/** A debug log names the provider only in the prefix of each line, so this adds the heading of an ordinary log. */
function withCrashHeader(source: string, text: string): string {
  if (!source.startsWith('terraform-provider-')) return text;
  const header = `Stack trace from the ${source} plugin:\n`;
  const headed = text.replace(/^(?= ?(?:panic|fatal error): )/gm, header);
  const isHeadless = headed === text && /\.go:\d+ \+0x/.test(text);
  return isHeadless ? header + text : `${source}\n${headed}`;
}
