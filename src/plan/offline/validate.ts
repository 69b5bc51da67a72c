// Validation is forwarded, but its errors come back as warnings, so that the plan goes on to what lies behind them.
import { type Diagnostic, ERROR } from '../../provider/protocol';
import type { ResourceSchema } from '../../provider/schema';
import { decodeValue, type ValueObject } from '../../provider/values';
import { describeFailure } from '../observe';
import { providerAddress } from '../places';
import { CallFailed } from '../proxy/crashes';
import type { Call } from '../proxy/proxy';
import { EXCUSES } from './excuses';
import { failureOf, type OfflineProvider } from './offline-provider';

type Validation =
  | 'ValidateProviderConfig'
  | 'ValidateResourceConfig'
  | 'ValidateDataResourceConfig'
  | 'ValidateEphemeralResourceConfig';

/** The environment may give what a provider block lacks, and the provider does not see the user's here. */
const MAY_BE_IN_ENVIRONMENT = /missing|required|must be (specified|set)|no such file|cannot be opened|not valid/i;

export async function validate<M extends Validation>(
  { provider, observer }: OfflineProvider,
  call: Call<M>,
  schema: ResourceSchema | undefined,
): Promise<{ diagnostics: Diagnostic[] }> {
  const reply = await call.forward().catch(failureOf);
  const causes = reply instanceof CallFailed ? [reply] : reply.diagnostics;
  if (causes.length === 0 || !schema) return { diagnostics: [] };
  const config = decodeValue(call.request.config, schema.type) as ValueObject;
  const isProviderBlock = call.method === 'ValidateProviderConfig';
  const where = { provider, ...(isProviderBlock && { address: providerAddress(provider) }) };

  const diagnostics = causes.flatMap((cause): Diagnostic | Diagnostic[] => {
    if (cause instanceof CallFailed) {
      if (cause.kind === 'refused') return [];
      if (cause.kind === 'abandoned') return observer.skipped(EXCUSES.abandoned);
      return observer.failure({ ...describeFailure(cause, config), ...where });
    }
    const text = `${cause.summary} ${cause.detail}`;
    if (cause.severity === ERROR) {
      if (isProviderBlock && MAY_BE_IN_ENVIRONMENT.test(text)) return [];
      return observer.failure({ ...describeFailure(cause, config), ...where, kind: 'invalid' }, cause.path);
    }
    if (!/deprecat/i.test(text)) return [];
    // The detail says what to use instead. The names of types are safe to print, like those of attributes.
    const types = (text.match(/\w+/g) ?? []).filter(
      (word) => call.schemas.resource(word) ?? call.schemas.dataSource(word),
    );
    const sent = { ...config, ...Object.fromEntries(types.map((type) => [type, null])) };
    const summary = (cause.detail || cause.summary)
      .replace(/^\W*(note|warning|deprecated)\W*:\s*/i, '')
      .replace(/[`"']([\w.]+)[`"']/g, '$1');
    return observer.failure(
      { ...describeFailure({ ...cause, summary }, sent), ...where, kind: 'deprecated' },
      cause.path,
    );
  });
  return { diagnostics };
}
