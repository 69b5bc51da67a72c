import type { Replies, Requests } from '../../provider/messages';

/** Replies that say "nothing changes", so that Terraform goes on to whatever depends on the instance. */
export const unchanged = {
  ReadResource: (request: Requests['ReadResource']): Replies['ReadResource'] => ({
    state: request.state,
    private: request.private,
    identity: request.identity,
    diagnostics: [],
  }),
  /** For an instance that is to be created or destroyed, this is what Terraform itself proposed. */
  PlanResourceChange: (request: Requests['PlanResourceChange']): Replies['PlanResourceChange'] => ({
    planned: isNull(request.prior) || isNull(request.proposed) ? request.proposed : request.prior,
    private: request.private,
    identity: request.identity,
    requiresReplace: [],
    isLegacy: true,
    diagnostics: [],
  }),
};

const MSGPACK_NULL = 0xc0;

/** Terraform always sends MessagePack. */
export const isNull = (value: Requests['ReadResource']['state']): boolean =>
  !value || value.msgpack[0] === MSGPACK_NULL;
