// What a call is about, whatever its method.
import type { Method, Replies, WireValue } from '../../provider/messages';
import type { ResourceSchema } from '../../provider/schema';
import {
  decodeValue,
  encodeValue,
  isSameValue,
  isValueObject,
  type ValueObject,
  valueFromJson,
} from '../../provider/values';
import type { Instance, State } from '../../state/model';
import { orElse } from '../../support/errors';
import { parseJson } from '../../support/json';
import type { Call } from '../proxy/proxy';
import { unchanged } from '../proxy/stand-ins';

export type AnyCall = { [M in Method]: Call<M> }[Method];

export const isOfProviderBlock = ({ method }: AnyCall): boolean =>
  method === 'ValidateProviderConfig' || method === 'ConfigureProvider';

export function schemaOf(call: AnyCall): ResourceSchema | undefined {
  const { method, request, schemas } = call;
  if (isOfProviderBlock(call)) return schemas.provider;
  if (!('type' in request) || method.includes('Action')) return undefined;
  if (method.includes('Data')) return schemas.dataSource(request.type);
  return method.includes('Ephemeral') ? schemas.ephemeral(request.type) : schemas.resource(request.type);
}

/** Undefined if the value is null, or does not fit the call's schema. */
export function objectIn(call: AnyCall, wire: WireValue | null): ValueObject | undefined {
  const schema = schemaOf(call);
  const value = schema && orElse(null, () => decodeValue(wire, schema.type));
  return isValueObject(value) ? value : undefined;
}

/** The object that exists already, as the call carries it. */
export function priorObject(call: AnyCall): ValueObject | undefined {
  if (call.method === 'ReadResource') return objectIn(call, call.request.state);
  if (call.method === 'PlanResourceChange') return objectIn(call, call.request.prior);
  const schema = call.method === 'UpgradeResourceState' && schemaOf(call);
  const value = schema ? valueFromJson(parseJson(String(call.request.stored.json)), schema.type) : null;
  return isValueObject(value) ? value : undefined;
}

/** The stored objects that the call may be about: those with its type and id, or better, with all its values. */
export function storedObjectsIn(call: AnyCall, state: State): Instance[] {
  const [prior, type] = [priorObject(call), schemaOf(call)?.type];
  if (!prior || !type) return [];
  const alike = state.resources
    .filter(({ mode, type }) => mode === 'managed' && 'type' in call.request && type === call.request.type)
    .flatMap(({ instances }) => instances)
    .filter((instance) => (instance.attribute('id') ?? null) === (prior.id ?? null));
  const same = alike.filter((instance) => isSameValue(prior, valueFromJson(instance.attributes(), type), type));
  return same.length > 0 || !prior.id ? same : alike;
}

/** A reply with which the plan can go on, so that crashes further on are found too. Undefined if there is none. */
export function standInFor(call: AnyCall): Partial<Replies[Method]> | undefined {
  if (call.method === 'ReadResource') return unchanged.ReadResource(call.request);
  if (call.method === 'PlanResourceChange') return unchanged.PlanResourceChange(call.request);
  if (call.method.startsWith('Validate')) return {};
  const [prior, schema] = [priorObject(call), schemaOf(call)];
  return prior && schema && { value: encodeValue(prior, schema.type) };
}
