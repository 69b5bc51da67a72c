// From a log as CI saves it to the text that Terraform printed.
import { stripVTControlCharacters } from 'node:util';
import { parseJson, stringAt } from '../support/json';

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;

/** What runners and wrappers put before each line. Several may follow each other. */
const PREFIXES = [
  String.raw`[^\t\n]+\t[^\t\n]+\t\ufeff?(?=\d{4}-)`, // gh run view --log
  String.raw`\[?${TIME}\]?:?(?: \d\d[OE]\+?)?`, // timestamps, and GitLab's stream marks
  String.raw`(?:STDOUT|STDERR|ERROR|WARN|INFO) +(?:\[[^\]\n]*\] )?(?:terraform|tofu):`, // Terragrunt
  String.raw`\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\](?: +(?:provider|plugin)[\w.-]*:)?`, // TF_LOG
  String.raw`##\[\w+\]|::\w+::|#\d+ \d+\.\d+ `, // GitHub, Azure Pipelines, docker build
];
const PREFIX = new RegExp(`^(?:[ \\t]*(?:${PREFIXES.join('|')}))+`, 'gm');

/** Terraform's frame, also as it looks when its UTF-8 was taken for a Windows code page. */
const FRAME = /^(?:[^\n│╷╵]{0,200}?(?:[│╷╵]|â”‚|Γöé|Ôöé)|[ \t]*\|)/gm;

export function cleanLog(log: string): string {
  const unpacked = log.replace(/\r\n?/g, '\n').replace(/\{"@level":.*\}$/gm, fromJsonLine);
  const attributed = withCrashHeaders(unpacked);
  return stripVTControlCharacters(attributed.replace(/(?:\^\[|\\u001b|\\033|\\x1b|[␛\ufffd])(?=\[)/g, '\x1b'))
    .replace(/\[(?:0|1|4|[39]\d)m/g, '')
    .replace(PREFIX, '')
    .replace(FRAME, '');
}

/** A debug log names the provider only in the prefix of each line, which is about to go. */
const withCrashHeaders = (log: string): string =>
  log.replace(
    /^.*?\b(?:provider|plugin)\.(terraform-provider-[\w.-]+): (?=(?:panic|fatal error): )/gm,
    'Stack trace from the $1 plugin:\n',
  );

/** A line of `terraform plan -json`. */
function fromJsonLine(line: string): string {
  const event = parseJson(line);
  const address = stringAt(event, 'diagnostic', 'address');
  return [stringAt(event, '@message') ?? line, address && `with ${address},`, stringAt(event, 'diagnostic', 'detail')]
    .filter(Boolean)
    .join('\n');
}
