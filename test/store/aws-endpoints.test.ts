// Nothing is sent: the SDK's clients are only asked for the address that they would use.
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { NotDirect } from '../../src/store/direct/errors';
import { bucketUrl, dynamoDbUrl } from '../../src/store/s3/endpoints';
import '../support/direct';

const [s3, dynamoDb] = [new S3({ region: 'unused' }), new DynamoDB({ region: 'unused' })];
const variants = [false, true].flatMap((useFipsEndpoint) =>
  [false, true].map((useDualstackEndpoint) => ({ useFipsEndpoint, useDualstackEndpoint })),
);
const ofAws = ['us-east-1', 'eu-west-2', 'ap-southeast-7', 'us-gov-west-1', 'cn-north-1', 'eusc-de-east-1']
  .flatMap((region) => variants.map((variant) => ({ region, ...variant })))
  .filter(({ region, useFipsEndpoint }) => !(useFipsEndpoint && region.startsWith('cn-')));
const custom = ['https://storage.test', 'http://storage.test:9000/base', 'http://127.0.0.1:9000'].map((endpoint) => ({
  region: 'auto',
  endpoint,
  ...variants[0],
}));

test('the addresses are those that the SDK would choose', () => {
  for (const place of [...ofAws, ...custom]) {
    const { region: Region, endpoint: Endpoint, useFipsEndpoint: UseFIPS, useDualstackEndpoint: UseDualStack } = place;
    const options = { Region, Endpoint, UseFIPS, UseDualStack };
    expect(dynamoDbUrl(place).href).toBe(dynamoDb.config.endpointProvider(options).url.href);
    for (const Bucket of ['states', 'my.states.example', 'Old_Name']) {
      for (const ForcePathStyle of [false, true]) {
        const { url } = s3.config.endpointProvider({ ...options, Bucket, ForcePathStyle });
        expect(bucketUrl(Bucket, place, ForcePathStyle).href).toBe(url.href);
      }
    }
  }
});

test.each([
  ['arn:aws:s3:us-east-1:111111111111:accesspoint/states', 'us-east-1'],
  ['states--usw2-az1--x-s3', 'us-west-2'],
  ['states', 'aws-global'],
])('%s in %s is left to the CLI', (bucket, region) => {
  expect(() => bucketUrl(bucket, { region }, false)).toThrow(NotDirect);
});
