// Where each AWS service is, and how to reach it.
import { DoctorError } from '../../support/errors';
import type { BackendContext } from '../direct/backend';
import type { HttpOptions } from '../direct/http-client';
import { proxiesOf } from '../direct/proxy';
import { type Profile, type Profiles, pathOf } from './profiles';

export type Service = 's3' | 'dynamodb' | 'sts';

/** Plain data, so that roots can be told to have equal ones. */
export interface ServiceAddress {
  readonly region: string;
  readonly endpoint: string | undefined;
  readonly useFipsEndpoint: boolean;
  readonly useDualstackEndpoint: boolean;
  readonly maxAttempts: number;
  readonly connection: HttpOptions;
}

const USUAL_ATTEMPTS = 3;
const MOST_ATTEMPTS = 10;

export function addressOf(service: Service, context: BackendContext, profiles: Profiles): ServiceAddress {
  const { settings } = context;
  const profile = profiles.section(profiles.chosen ?? 'default') ?? {};
  const ownRegion = service === 'sts' ? settings.text('sts_region') : undefined;
  const region = ownRegion ?? settings.required('region', 'AWS_REGION', 'AWS_DEFAULT_REGION');
  if (!/^[a-z\d]([a-z\d-]*[a-z\d])?$/i.test(region)) throw settings.invalid('region', 'the name of a region');
  const endpoint = endpointOf(service, context, profile, profiles);
  // The SDK refuses these beside an endpoint, where Terraform ignores them.
  const variant = (name: string): boolean =>
    !endpoint && (settings.flag(name, `AWS_${name.toUpperCase()}`) ?? profile[name] === 'true');
  return {
    region,
    endpoint,
    useFipsEndpoint: variant('use_fips_endpoint'),
    useDualstackEndpoint: variant('use_dualstack_endpoint'),
    maxAttempts: Math.max(1, Math.min(settings.number('max_retries') ?? USUAL_ATTEMPTS, MOST_ATTEMPTS)),
    connection: connectionOf(context, profile),
  };
}

function endpointOf(service: Service, { settings, env }: BackendContext, profile: Profile, profiles: Profiles) {
  const name = service.toUpperCase();
  const olderSetting = service === 's3' ? 'endpoint' : `${service}_endpoint`;
  const ignoresShared = /^true$/i.test(
    env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS || (profile.ignore_configured_endpoint_urls ?? ''),
  );
  const ofService = profiles.section(`services.${profile.services}`)?.[`${service}.endpoint_url`];
  const given =
    settings.block('endpoints')?.text(service) ??
    settings.text(olderSetting, `AWS_ENDPOINT_URL_${name}`, `AWS_${name}_ENDPOINT`) ??
    (ignoresShared ? undefined : env.AWS_ENDPOINT_URL || ofService || profile.endpoint_url);
  const endpoint = given && (given.includes('://') ? given : `https://${given}`);
  if (endpoint && !(URL.canParse(endpoint) && /^https?:/i.test(endpoint))) {
    throw new DoctorError(`the backend's endpoint for ${service} is not an http or https address.`);
  }
  return endpoint;
}

function connectionOf(context: BackendContext, profile: Profile): HttpOptions {
  const { settings, env, program } = context;
  const usual = proxiesOf(env);
  const httpProxy = settings.text('http_proxy');
  const bundle = settings.text('custom_ca_bundle', 'AWS_CA_BUNDLE') ?? profile.ca_bundle;
  return {
    proxies: {
      http: httpProxy ?? usual.http,
      https: settings.text('https_proxy') ?? usual.https ?? (program === 'terraform' ? httpProxy : undefined),
      except: settings.text('no_proxy') ?? usual.except,
    },
    caFile: bundle && pathOf(bundle, context),
    insecure: settings.flag('insecure'),
  };
}
