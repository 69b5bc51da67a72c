// The address of a bucket and of DynamoDB. A test compares them with what the SDK's clients would choose.
import { NotDirect } from '../direct/errors';
import { escapeUriPath, partition } from './sdk';
import type { ServiceAddress } from './services';

type Place = Pick<ServiceAddress, 'region' | 'endpoint' | 'useFipsEndpoint' | 'useDualstackEndpoint'>;

const IP_ADDRESS = /^(\d+\.){3}\d+$|^\[/;

export function bucketUrl(bucket: string, place: Place, usesPathStyle: boolean): URL {
  if (/^arn:|--(xa?|op)-s3$|\.mrap$/.test(bucket)) {
    throw new NotDirect('its bucket is an access point or a directory bucket');
  }
  const { region, endpoint, useFipsEndpoint, useDualstackEndpoint } = place;
  const service = `s3${useFipsEndpoint ? '-fips' : ''}${useDualstackEndpoint ? '.dualstack' : ''}`;
  const url = new URL(endpoint ?? `https://${service}.${region}.${partitionOf(region).dnsSuffix}`);
  // A certificate's wildcard does not cover a name with dots.
  const labels = url.protocol === 'https:' ? [bucket] : bucket.split('.');
  const fitsInHost = labels.every((label) => /^[a-z\d][a-z\d-]{1,61}[a-z\d]$/.test(label)) && !IP_ADDRESS.test(bucket);
  if (fitsInHost && !usesPathStyle && !IP_ADDRESS.test(url.hostname)) {
    return Object.assign(url, { hostname: `${bucket}.${url.hostname}` });
  }
  return Object.assign(url, { pathname: `${url.pathname.replace(/\/$/, '')}/${escapeUriPath(bucket)}` });
}

const AWS_HOST = /(^|\.)s3(-fips)?(\.dualstack)?(\.[a-z\d-]+)?(\.vpce)?\.amazonaws\.com(\.cn)?$/;

export const isOfAws = (endpoint: string | undefined): boolean =>
  !endpoint || AWS_HOST.test(new URL(endpoint).hostname);

export function dynamoDbUrl({ region, endpoint, useFipsEndpoint, useDualstackEndpoint }: Place): URL {
  if (endpoint) return new URL(endpoint);
  const { name, dnsSuffix, dualStackDnsSuffix } = partitionOf(region);
  // The usual endpoints of GovCloud meet FIPS already.
  const service = useFipsEndpoint && (useDualstackEndpoint || name !== 'aws-us-gov') ? 'dynamodb-fips' : 'dynamodb';
  return new URL(`https://${service}.${region}.${useDualstackEndpoint ? dualStackDnsSuffix : dnsSuffix}`);
}

function partitionOf(region: string): ReturnType<typeof partition> {
  if (!/^(?!fips-)[a-z]+(-[a-z]+)+-\d+$/.test(region)) throw new NotDirect(`"${region}" is not a usual AWS region`);
  return partition(region);
}
