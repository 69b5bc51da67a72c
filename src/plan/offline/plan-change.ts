// Plans one object, and tells a firm change from one that a refresh may erase.
import type { Replies } from '../../provider/messages';
import type { ResourceSchema } from '../../provider/schema';
import { decodeValue, encodeValue, isSameValue, type Value, type ValueObject } from '../../provider/values';
import { type ChangedAttributes, changedAttributes, differsOnlyInBlanks, holdsUnknown } from '../attributes';
import type { Call } from '../proxy/proxy';
import { isNull, unchanged } from '../proxy/stand-ins';
import { EXCUSES } from './excuses';
import { fillIn } from './fill-in';
import { type Attempt, attemptCall, noteFailure, type OfflineProvider } from './offline-provider';
import { holds } from './stored';

type Reply = Replies['PlanResourceChange'];

const MAY_BE_ERASED =
  'The state has no value for this attribute. The refresh of a real plan usually fills it in, and then nothing changes.';

/** `unreadable` holds the type and id of each object whose upgrade failed. Planning those would show only nonsense. */
export async function planChange(
  offline: OfflineProvider,
  call: Call<'PlanResourceChange'>,
  unreadable: ReadonlySet<string>,
): Promise<Reply> {
  const { provider, observer, stored, standIn } = offline;
  const { request } = call;
  const schema = call.schemas.resource(request.type) as ResourceSchema;
  const { members, type } = schema;
  const decode = (wire: Reply['planned']): ValueObject => (decodeValue(wire, type) ?? {}) as ValueObject;
  const asBefore = (...diagnostics: Reply['diagnostics']): Reply => ({
    ...unchanged.PlanResourceChange(request),
    diagnostics,
  });

  const writesWith = standIn.madeUp.writesWith?.[request.type];
  if (writesWith && decode(request.config)[writesWith]) return asBefore(observer.skipped(EXCUSES.writes));
  if (unreadable.size > 0 && unreadable.has(`${request.type} ${decode(request.prior).id}`)) return asBefore();

  const first = await attemptCall(offline, call);
  if (!first.reply) {
    return asBefore(noteFailure(offline, first, { ...decode(request.config), '': decode(request.prior) }));
  }
  const isSameBytes = Buffer.from(first.reply.planned?.msgpack ?? []).equals(request.prior?.msgpack ?? Buffer.alloc(0));
  if (isSameBytes || isNull(request.prior) || isNull(request.proposed)) return { ...first.reply, diagnostics: [] };

  const [prior, planned, config] = [decode(request.prior), decode(first.reply.planned), decode(request.config)];
  const changed = changedAttributes(members, { prior, planned, config }, first.reply.requiresReplace);
  const noteFirm = (firm: ChangedAttributes): Reply['diagnostics'][number] => {
    const old = firm.forcing.length > 0 && (stored.original(request.type, schema, prior) ?? prior);
    const isUnasked = old && firm.forcing.every((name) => isProvidersDoing(old[name], config[name], planned[name]));
    return observer.change(provider, { ...firm, isUnasked });
  };
  if (!changed || standIn.madeUp.isRefreshPure)
    return { ...first.reply, diagnostics: changed ? [noteFirm(changed)] : [] };

  const newAttributes = stored.newAttributes(request.type, members);
  const filled = fillIn(prior, planned, members, newAttributes);
  const planAgain = async (): Promise<Attempt<'PlanResourceChange'>> => {
    if (isSameValue(filled, prior, type)) return first;
    const proposed = fillIn(decode(request.proposed), planned, members, newAttributes);
    const again = { ...request, prior: encodeValue(filled, type), proposed: encodeValue(proposed, type) };
    return attemptCall(offline, call, again);
  };
  // Where nothing but the new attributes changed, there is nothing left to ask.
  const reply = isSameValue(filled, planned, type) ? undefined : (await planAgain()).reply;
  const replanned = reply && decode(reply.planned);
  const left =
    replanned && changedAttributes(members, { prior: filled, planned: replanned, config }, reply.requiresReplace);
  // An apply stores null for an empty list, which a version that computes it plans as unknown. A refresh settles that.
  const isBlank = left?.forcing.length === 0 && !holdsUnknown(config) && differsOnlyInBlanks(filled, replanned, type);
  const firm = isBlank ? undefined : left;

  const mayReplace = changed.forcing.length > 0 && !firm?.forcing.length;
  const attributes = changed.attributes.filter((name) => !firm?.attributes.includes(name));
  const notes =
    mayReplace || (attributes.length > 0 && !firm?.forcing.length)
      ? observer.hiddenChange({
          ...changed,
          provider,
          attributes,
          action: mayReplace ? 'replace' : 'update',
          doubt: MAY_BE_ERASED,
          // A replacement is worth the diagnostic that finds its line.
          address: mayReplace ? undefined : stored.addressOf(request.type, prior.id),
        })
      : [];
  // Terraform must not hear of an unsure change, or it would put off reading the data sources that depend on it.
  if (!reply || !firm) return asBefore(...notes);
  const requiresReplace = firm.forcing.length > 0 ? reply.requiresReplace : [];
  return { ...reply, requiresReplace, diagnostics: [noteFirm(firm), ...notes] };
}

/** The configuration sets nothing new, and the plan does more than drop a value that the user may have deleted. */
const isProvidersDoing = (stored: Value | undefined, config: Value | undefined, planned: Value | undefined): boolean =>
  holds(stored, config) && (holds(planned, stored) || !holds(stored, planned) || differsOnlyInBlanks(stored, planned));
