// Reads a stored manifest once for all the rules, because manifests are the largest objects in any state.
import { type CtyType, isCtyType, type Misfit, misfitOf } from '../../state/cty';
import { JsonScanner, OPEN_OBJECT, type Span } from '../../state/json-scanner';
import { forEachMember, parseSpan } from '../../state/json-spans';
import type { Instance } from '../../state/model';
import { stringAt } from '../../support/json';

const MOST_TYPES = 200;

export interface StoredManifest {
  readonly kind: string | undefined;
  /** The attributes whose value disagrees with the type that is stored beside it. */
  readonly misfits: readonly (readonly [name: string, misfit: Misfit])[];
}

/**
 * Caches parsed types by their length in bytes. The type is most of a manifest's size, and objects of one kind share
 * it.
 */
const types = new WeakMap<Buffer, Map<number, Span & { readonly type: CtyType | undefined }>>();

export const storedManifest = (instance: Instance): StoredManifest => instance.derived(read);

function read({ bytes, attributesStart, hasAttributes }: Instance): StoredManifest {
  const misfits: [string, Misfit][] = [];
  let kind: string | undefined;
  if (!hasAttributes) return { kind, misfits };
  const json = new JsonScanner(bytes, attributesStart);
  forEachMember(json, (name) => {
    if ((name !== 'manifest' && name !== 'object') || json.next === 0x6e) return json.skipValue();
    const parts = new Map<string, Span>();
    if (json.next !== OPEN_OBJECT) json.skipValue();
    else forEachMember(json, (part) => parts.set(part, json.takeValue()));
    const [valueSpan, typeSpan] = [parts.get('value'), parts.get('type')];
    const value = valueSpan && parseSpan(bytes, valueSpan);
    const type = typeSpan && typeAt(bytes, typeSpan);
    const misfit = type ? misfitOf(value, type) : 'mismatch';
    if (misfit) misfits.push([name, misfit]);
    if (name === 'manifest') kind = stringAt(value, 'kind');
  });
  return { kind, misfits };
}

function typeAt(bytes: Buffer, span: Span): CtyType | undefined {
  const met = types.get(bytes) ?? new Map();
  const earlier = met.get(span.end - span.start);
  if (earlier && bytes.compare(bytes, earlier.start, earlier.end, span.start, span.end) === 0) return earlier.type;
  const parsed = parseSpan(bytes, span);
  const type = isCtyType(parsed) ? parsed : undefined;
  if (met.size === MOST_TYPES) met.clear();
  types.set(bytes, met.set(span.end - span.start, { ...span, type }));
  return type;
}
