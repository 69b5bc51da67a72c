// How each call of a plan is answered offline. Whatever would read from a server is answered from the state.
import { madeUpSettings } from '../../provider/made-up/settings';
import type { Method, Replies } from '../../provider/messages';
import type { ResourceSchema } from '../../provider/schema';
import { decodeValue, encodeValue, UNKNOWN, type ValueObject, valueFromJson, valueToJson } from '../../provider/values';
import { parseJson } from '../../support/json';
import { describeFailure } from '../observe';
import { providerAddress } from '../places';
import { CallFailed } from '../proxy/crashes';
import type { Answers, Call } from '../proxy/proxy';
import { unchanged } from '../proxy/stand-ins';
import { EXCUSES } from './excuses';
import { attemptCall, failureOf, noteFailure, type OfflineProvider } from './offline-provider';
import { planChange } from './plan-change';
import { validate } from './validate';

export function offlineAnswers(offline: OfflineProvider): Answers {
  const { madeUp } = offline.standIn;
  const settings = new WeakMap<object, ValueObject>();
  const unreadable = new Set<string>();
  return {
    ValidateProviderConfig: (call) => validate(offline, call, call.schemas.provider),
    ValidateResourceConfig: (call) => validate(offline, call, call.schemas.resource(call.request.type)),
    ValidateDataResourceConfig: (call) => validate(offline, call, call.schemas.dataSource(call.request.type)),
    ValidateEphemeralResourceConfig: (call) => validate(offline, call, call.schemas.ephemeral(call.request.type)),
    ValidateActionConfig: (call) => forwardOrStop(offline, call, Buffer.from(call.request.config?.msgpack ?? [])),
    ConfigureProvider: (call) => configure(offline, call, settings),
    UpgradeResourceState: (call) => upgrade(offline, call, unreadable),
    UpgradeResourceIdentity: (call) => forwardOrStop(offline, call, call.request.stored.json),
    MoveResourceState: (call) => forwardOrStop(offline, call, call.request.stored.json),
    CallFunction: 'forward',
    ReadResource: (call) => (madeUp.isRefreshPure ? refresh(offline, call) : unchanged.ReadResource(call.request)),
    PlanResourceChange: (call) => planChange(offline, call, unreadable),
    PlanAction: () => ({}),
    ReadDataSource: (call) => readDataSource(offline, call, settings.get(call.connection)),
    OpenEphemeralResource: openEphemeral,
    RenewEphemeralResource: () => ({}),
    CloseEphemeralResource: () => ({}),
  };
}

/** A provider's words may quote values, so none may come back from Terraform looking like its own. */
const withoutWarnings = <Reply extends Replies[Method]>(reply: Reply): Reply =>
  reply.diagnostics.length > 0 ? { ...reply, diagnostics: [] } : reply;

/** An error here is most likely caused by the made-up settings, so the provider just stays unconfigured. A panic is not. */
async function configure(
  { provider, standIn, stored, observer, env, onConfigure }: OfflineProvider,
  call: Call<'ConfigureProvider'>,
  settings: WeakMap<object, ValueObject>,
): Promise<Replies['ConfigureProvider']> {
  const { members, type } = call.schemas.provider;
  const block = decodeValue(call.request.config, type) as ValueObject;
  const madeUp = madeUpSettings(standIn, members, { block, env, stored: (name) => stored.setting(name) });
  if (!madeUp) return { diagnostics: [] };
  settings.set(call.connection, madeUp);
  const config = encodeValue(madeUp, type);
  onConfigure(config.msgpack);
  const reply = await call.forward({ ...call.request, config }).catch(failureOf);
  if (!(reply instanceof CallFailed) || reply.kind !== 'panic') return { diagnostics: [] };
  return {
    diagnostics: [observer.failure({ ...describeFailure(reply, block), provider, address: providerAddress(provider) })],
  };
}

async function upgrade(
  offline: OfflineProvider,
  call: Call<'UpgradeResourceState'>,
  unreadable: Set<string>,
): Promise<Replies['UpgradeResourceState']> {
  const attempt = await attemptCall(offline, call);
  if (attempt.reply) return withoutWarnings(attempt.reply);
  const { type } = call.schemas.resource(call.request.type) as ResourceSchema;
  const json = parseJson(Buffer.from(call.request.stored.json ?? []).toString()) ?? { ...call.request.stored.flat };
  const fitted = valueFromJson(json, type) as ValueObject;
  unreadable.add(`${call.request.type} ${fitted.id}`);
  return { value: encodeValue(fitted, type), diagnostics: [noteFailure(offline, attempt, json)] };
}

/** For a call that has no stand-in reply. */
async function forwardOrStop<M extends Method>(
  offline: OfflineProvider,
  call: Call<M>,
  sent: Buffer | undefined,
): Promise<Partial<Replies[M]>> {
  const attempt = await attemptCall(offline, call);
  const instead = 'cause' in attempt && noteFailure(offline, attempt, [String(sent ?? '')], true);
  return { ...attempt.reply, diagnostics: instead ? [instead] : [] } as Partial<Replies[M]>;
}

async function refresh(offline: OfflineProvider, call: Call<'ReadResource'>): Promise<Replies['ReadResource']> {
  const attempt = await attemptCall(offline, call);
  if (attempt.reply) return withoutWarnings(attempt.reply);
  const sent = decodeValue(call.request.state, (call.schemas.resource(call.request.type) as ResourceSchema).type);
  return { ...unchanged.ReadResource(call.request), diagnostics: [noteFailure(offline, attempt, sent)] };
}

async function readDataSource(
  offline: OfflineProvider,
  call: Call<'ReadDataSource'>,
  settings: ValueObject = {},
): Promise<Partial<Replies['ReadDataSource']>> {
  const { observer, stored, standIn } = offline;
  const schema = call.schemas.dataSource(call.request.type) as ResourceSchema;
  const config = decodeValue(call.request.config, schema.type) as ValueObject;
  if (standIn.madeUp.pureDataSources?.includes(call.request.type)) {
    const attempt = await attemptCall(offline, call);
    if (attempt.reply) return withoutWarnings(attempt.reply);
    return { diagnostics: [noteFailure(offline, attempt, config, true)] };
  }
  const results = stored.results(call.request.type, schema, config);
  // Aliases ask the same question and get different answers. Their own region or project tells them apart.
  const own = Object.keys(standIn.madeUp.defaults ?? {}).flatMap((name) => settings[name] ?? []);
  const mentioning = results.filter((result) => own.some((value) => valueToJson(result).includes(String(value))));
  const [result, another] = mentioning.length > 0 ? mentioning : results;
  // Nulls in place of a result would cause false errors further on, so what depends on it is left out.
  if (!result) return { diagnostics: [observer.skipped(EXCUSES.unreadData, true)] };
  return {
    state: encodeValue(result, schema.type),
    diagnostics: another ? [observer.skipped(EXCUSES.ambiguousData)] : [],
  };
}

function openEphemeral({ request, schemas }: Call<'OpenEphemeralResource'>): Replies['OpenEphemeralResource'] {
  const { members, type } = schemas.ephemeral(request.type) as ResourceSchema;
  const result = decodeValue(request.config, type) as ValueObject;
  for (const [name, { isComputed }] of members) if (isComputed) result[name] ??= UNKNOWN;
  return { result: encodeValue(result, type), diagnostics: [] };
}
