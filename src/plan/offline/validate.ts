// Validation is forwarded, but its errors come back as warnings, so that the plan goes on to what lies behind them.
import { type Diagnostic, ERROR } from '../../provider/protocol';
import type { ResourceSchema } from '../../provider/schema';
import { decodeValue, type ValueObject } from '../../provider/values';
import { parseVersion, satisfies, type Version } from '../../terraform/version';
import { describeFailure } from '../observe';
import type { Failure } from '../outcome';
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

/**
 * The real plan may have a variable or a file that the provider does not see here.
 * google takes the path of a missing file for the credentials themselves.
 */
const MAY_BE_IN_ENVIRONMENT =
  /missing|required|must be (specified|set)|no such file|cannot be opened|credentials.* not valid/i;

export async function validate<M extends Validation>(
  offline: OfflineProvider,
  call: Call<M>,
  schema: ResourceSchema | undefined,
): Promise<{ diagnostics: Diagnostic[] }> {
  const { provider, observer } = offline;
  const reply = await call.forward().catch(failureOf);
  const causes = reply instanceof CallFailed ? [reply] : reply.diagnostics;
  const isProviderBlock = call.method === 'ValidateProviderConfig';
  if ((causes.length === 0 && !isProviderBlock) || !schema) return { diagnostics: [] };
  const config = (decodeValue(call.request.config, schema.type) ?? {}) as ValueObject;
  const where = { provider, ...(isProviderBlock && { address: providerAddress(provider) }) };
  const noteSetting = (failure: Pick<Failure, 'path' | 'title' | 'output'>): Diagnostic[] =>
    isInEnvironment(offline, failure.path[0]) ? [] : [observer.failure({ ...failure, ...where, kind: 'setting' })];

  const diagnostics = causes.flatMap((cause): Diagnostic | Diagnostic[] => {
    if (cause instanceof CallFailed) {
      if (cause.kind === 'refused') return [];
      if (cause.kind === 'abandoned') return observer.skipped(EXCUSES.abandoned);
      return observer.failure({ ...describeFailure(cause, config), ...where });
    }
    const text = `${cause.summary} ${cause.detail}`;
    if (cause.severity === ERROR) {
      const failure = describeFailure(cause, config);
      if (!isProviderBlock || !MAY_BE_IN_ENVIRONMENT.test(text)) {
        return observer.failure({ ...failure, ...where, kind: 'invalid' }, cause.path);
      }
      // Some releases name the argument only in their text.
      const named = text.split(/\W+/).filter((word) => schema.members.has(word));
      return noteSetting({ ...failure, path: failure.path.length > 0 ? failure.path : named.slice(0, 1) });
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
  const lacking = isProviderBlock ? requiredSettings(offline).filter((name) => !config[name]) : [];
  const notes = lacking.flatMap((name) => noteSetting({ path: [name], title: 'Missing required argument' }));
  return { diagnostics: [...diagnostics, ...notes] };
}

/** Those that this release asks for only when it is configured, which it never is without a made-up value. */
const requiredSettings = ({ standIn, version }: OfflineProvider): string[] =>
  Object.entries(standIn.madeUp.defaults ?? {})
    .filter(([, { requiredIn }]) => requiredIn && satisfies(parseVersion(version) as Version, requiredIn))
    .map(([name]) => name);

const isInEnvironment = ({ standIn, env }: OfflineProvider, name: string | number = ''): boolean =>
  standIn.madeUp.defaults?.[name]?.variables?.some((variable) => env[variable]) ?? false;
