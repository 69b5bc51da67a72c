// Providers quote stored values in their messages, whole, in fragments and decoded, and even in a diagnostic's title.

import type { Upgrade } from '../provider/provider';
import { isObject, type Json, parseJson } from '../support/json';

const MOST_WORDS = 12;

/** Words that reveal nothing about a state, even if a stored value happens to contain them. */
const COMMON_WORDS = new Set(
  `a an and are at attribute be bool by can cannot conversion convert could decode decoding element empty error expected
  fail failed for format found from generation has hash id in invalid is json key list map migrate migrating missing must
  name no not null number object of on or parse parsing pem previously prior read required resource saved schema set
  state string the to type unable unexpected unknown unmarshal unsupported upgrade upgraded upgrading value version was
  while with`.split(/\s+/),
);

/** Keeps the plain words at the start of a message, and hides those that occur in the stored values. */
export function safeTitle(message: string, { stored }: Upgrade): string {
  const sent = stored.json ? parseJson(stored.json.toString()) : (stored.flat as Json);
  const names = isObject(sent) ? Object.keys(sent) : [];
  const values = (isObject(sent) ? Object.values(sent) : [sent ?? null]).map(textsOf).join(' ').toLowerCase();
  const opening = message.trim().split(/[:"'`(<{=\n]|\[./, 1)[0] as string;
  const isSafe = (word: string): boolean => {
    const bare = word.replace(/[.,;]$/, '');
    if (COMMON_WORDS.has(bare.toLowerCase()) || bare === '[' || names.includes(bare)) return true;
    return /^([A-Z]?[a-z]{1,19}|[A-Z]{2,5})$/.test(bare) && !values.includes(bare.toLowerCase());
  };
  const words = opening.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
  const title = words.map((word) => (isSafe(word) ? word : '…')).join(' ');
  return title.replace(/…( …)+/g, '…').replace(/[.,;]$/, '') || '…';
}

/** Keys below the top level count as values, because a map's keys are the user's own text. */
function textsOf(value: Json): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .flatMap(([key, inner]) => [key, textsOf(inner)])
    .join(' ');
}
