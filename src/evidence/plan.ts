import type { Span } from '../state/json-scanner';
import { childrenOf, parseSpan } from '../state/json-spans';
import { DoctorError } from '../support/errors';
import { type Json, listAt, stringAt, valueAt } from '../support/json';
import { readBytes, toUtf8 } from '../support/text';
import { parseProvider } from '../terraform/provider-address';
import type { PlannedChange } from './evidence';
import { checkJson } from './json-file';
import { argumentsByAddress, unsetCausesOf } from './unset-causes';

const HOW = 'Make it with `terraform show -json PLAN > plan.json`.';

/**
 * A plan holds two copies of the whole state. So only its changes are parsed, and its configuration if there is a
 * replacement.
 */
export function readPlan(file: string): PlannedChange[] {
  const bytes = toUtf8(readBytes(file), file);
  if (bytes.toString('latin1', 0, 2) === 'PK') throw new DoctorError(`${file} is a saved plan, not its JSON. ${HOW}`);
  const fields = new Map(childrenOf(bytes, checkJson(bytes, file, HOW)).map(({ step, value }) => [step, value]));
  if (!fields.has('format_version') || !(fields.has('planned_values') || fields.has('resource_changes'))) {
    throw new DoctorError(`${file} is not a plan. ${HOW}`);
  }
  const changes = fields.has('resource_changes') ? childrenOf(bytes, fields.get('resource_changes') as Span) : [];
  let blocks: Map<string, Json> | undefined;
  const readBlocks = (): Map<string, Json> => {
    const span = fields.get('configuration');
    blocks ??= argumentsByAddress(span && valueAt(parseSpan(bytes, span), 'root_module'));
    return blocks;
  };
  return changes.flatMap(({ value }) => toChange(parseSpan(bytes, value), readBlocks) ?? []);
}

function toChange(entry: Json, blocks: () => Map<string, Json>): PlannedChange | undefined {
  const provider = parseProvider(stringAt(entry, 'provider_name') ?? '');
  const address = stringAt(entry, 'address');
  if (!provider || !address || stringAt(entry, 'mode') === 'data' || stringAt(entry, 'deposed')) return undefined;
  return {
    address,
    provider,
    type: stringAt(entry, 'type') ?? '',
    actions: listAt(entry, 'change', 'actions').map(String),
    before: valueAt(entry, 'change', 'before') ?? null,
    after: valueAt(entry, 'change', 'after') ?? null,
    afterUnknown: valueAt(entry, 'change', 'after_unknown') ?? null,
    unsetCauses: unsetCausesOf(entry, blocks),
  };
}
