// Reads a manifest as the provider's parser, go-yaml v2, does. Only the first document counts, the last of repeated
// keys wins, and merges apply in the order in which they are written.
import { SCALAR_STYLE } from 'js-yaml';
import { entriesOf, parseYamlTree, scalarText, type YamlNode } from '../../support/yaml-tree';

export interface BadStringData {
  readonly found: 'null' | 'a string or number' | 'a list';
  /** The edit that turns the null into `{}`. There is none if an alias, an anchor, a tag or a merge is involved. */
  readonly cure?: { readonly start: number; readonly end: number; readonly text: string };
}

interface Entry {
  readonly key: YamlNode;
  readonly value: YamlNode;
  readonly isMerged: boolean;
}

const WANTED = ['apiVersion', 'kind', 'stringData'];

/** A whole `metadata` or `data` block in which no line has an anchor, or leaves a quote or a bracket open. */
const PLAIN_SECTION = /^("?(?:meta)?data"?:\r?\n)(?: (?:[^\n"'[\]{}&*\\]|"[^\n"\\]*")*\n)+(?=["\w]|$(?!\s))/gm;

/** On a longer manifest, that pattern could overflow the stack. */
const LONGEST_OUTLINED = 100_000;

let last: { readonly outline: string; readonly verdict: BadStringData | undefined } | undefined;

export function findBadStringData(body: string): BadStringData | undefined {
  if (isPlainlyHarmless(body)) return undefined;
  // Most Secrets are identical once their metadata and data are cut out, so the last result can usually be reused.
  const cuts: { readonly at: number; readonly length: number }[] = [];
  const outline =
    body.length > LONGEST_OUTLINED
      ? body
      : body.replace(PLAIN_SECTION, (section, heading: string, at: number) => {
          cuts.push({ at, length: section.length - heading.length });
          return heading;
        });
  if (last?.outline !== outline) last = { outline, verdict: judge(outline) };
  const { verdict } = last;
  if (!verdict?.cure) return verdict;
  const { start, end, text } = verdict.cure;
  const shift = cuts.reduce((sum, { at, length }) => (at - sum < start ? sum + length : sum), 0);
  return { found: verdict.found, cure: { start: start + shift, end: end + shift, text } };
}

function judge(body: string): BadStringData | undefined {
  const manifest = topLevel(firstDocument(body), new Map());
  const entry = manifest.get('stringData');
  if (!entry || entry.value.kind === 'mapping') return undefined;
  if (scalarText(manifest.get('kind')?.value) !== 'Secret') return undefined;
  if (scalarText(manifest.get('apiVersion')?.value) !== 'v1') return undefined;
  if (entry.value.kind === 'sequence') return { found: 'a list' };
  return isNull(entry.value, body) ? { found: 'null', cure: cureFor(entry, body) } : { found: 'a string or number' };
}

/**
 * Skips the parser for nearly every healthy manifest: one without `stringData`, or in which it plainly holds a mapping.
 */
function isPlainlyHarmless(body: string): boolean {
  if (body.includes('\\') && /\\[xuU\r\n]/.test(body)) return false;
  const first = body.indexOf('stringData');
  if (first < 0) return true;
  return (
    !body.includes('stringData', first + 1) && /^"?stringData"?: *(\{|\r?\n +("[\w.-]+"|\w[\w.-]*):\s)/m.test(body)
  );
}

function firstDocument(body: string): YamlNode | undefined {
  // Later documents are never read, so a fault in one of them must not hide this one.
  const content = Math.max(body.search(/^(?!%|---[ \t]*(#.*)?\r?$)[ \t]*[^\s#]/m), 0);
  const length = body.slice(content + 1).search(/\n(---|\.\.\.)(\s|$)/);
  try {
    return parseYamlTree(length < 0 ? body : body.slice(0, content + length + 2));
  } catch {
    // On invalid YAML the provider returns an ordinary error, and never reaches the code that panics.
    return undefined;
  }
}

function topLevel(node: YamlNode | undefined, done: Map<number, Map<string, Entry>>): Map<string, Entry> {
  const entries = (node && done.get(node.start)) ?? new Map<string, Entry>();
  if (node?.kind !== 'mapping' || done.has(node.start)) return entries;
  done.set(node.start, entries);
  for (const { key, value } of entriesOf(node)) {
    const name = scalarText(key) ?? '';
    if (WANTED.includes(name)) entries.set(name, { key, value, isMerged: false });
    if (name !== '<<' || key.kind !== 'scalar' || key.event.style !== SCALAR_STYLE.PLAIN) continue;
    for (const merged of value.kind === 'sequence' ? value.children.toReversed() : [value]) {
      for (const [mergedName, entry] of topLevel(merged, done)) entries.set(mergedName, { ...entry, isMerged: true });
    }
  }
  return entries;
}

function isNull(node: YamlNode, body: string): boolean {
  if (node.kind !== 'scalar') return false;
  const { tagStart, tagEnd, style } = node.event;
  if (tagStart >= 0) return body.slice(tagStart, tagEnd) === '!!null';
  return style === SCALAR_STYLE.PLAIN && /^(null|Null|NULL|~|)$/.test(node.text);
}

function cureFor({ key, value, isMerged }: Entry, body: string): BadStringData['cure'] {
  if (isMerged || key.isAlias || value.isAlias || key.kind !== 'scalar' || value.kind !== 'scalar') return undefined;
  const { anchorStart, tagStart, valueStart, valueEnd } = value.event;
  if (anchorStart >= 0 || tagStart >= 0) return undefined;
  if (value.text !== '') {
    return { start: valueStart, end: valueEnd, text: '{}' };
  }
  const colon = /^["']?[ \t]*:/.exec(body.slice(key.event.valueEnd));
  const end = key.event.valueEnd + (colon?.[0].length ?? 0);
  return colon ? { start: end, end, text: ' {}' } : undefined;
}
