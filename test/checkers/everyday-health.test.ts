import { expect, test } from 'vitest';
import { examine, resource } from './examine';

const pet = (fields) => resource('hashicorp/random', 'random_pet.web', { id: 'tainted' }, fields);
const rulesOn = async (...resources) => (await examine(resources)).findings.map(({ rule }) => rule);

test('a tainted instance is a note, with the command that clears it', async () => {
  const { findings } = await examine([pet({ status: 'tainted', index_key: 'a b' })]);
  expect(findings).toMatchObject([{ severity: 'info', snippet: `terraform untaint 'random_pet.web["a b"]'` }]);
  expect(await rulesOn(pet())).toEqual([]);
  expect(await rulesOn(pet({ status: 'tainted', deposed: '00000001' }))).toEqual(['core/deposed-object']);
});

const ROLE = { id: 'hunter2', arn: 'arn:aws:iam::444455556666:role/hunter2' };
const BALANCER = 'arn:aws:elasticloadbalancing:eu-north-1:444455556666:loadbalancer/app/web/1';
const SECRET = 'arn:aws:secretsmanager:eu-north-1:444455556666:secret:db-a1b2c3';
const SUBNET = '/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/a/providers/x/subnets/apps';
const network = (api, project) => ({
  name: 'default',
  self_link: `https://www.googleapis.com/compute/${api}/projects/${project}/global/networks/default`,
});
const secretVersion = (version) => ['aws_secretsmanager_secret_version', { arn: SECRET, id: `${SECRET}|${version}` }];
const balancer = (type) => [type, { arn: BALANCER, id: BALANCER }];

test.each([
  ['one ARN', true, ['aws_iam_role', ROLE], ['aws_iam_role', ROLE]],
  ['two names of one type', true, balancer('aws_lb'), balancer('aws_alb')],
  [
    'an Azure id in two cases',
    true,
    ['azurerm_subnet', { id: SUBNET }],
    ['azurerm_subnet', { id: SUBNET.toUpperCase() }],
  ],
  [
    'two versions of an API',
    true,
    ['google_compute_network', network('v1', 'a')],
    ['google_compute_network', network('beta', 'a')],
  ],
  [
    'two projects',
    false,
    ['google_compute_network', network('v1', 'a')],
    ['google_compute_network', network('v1', 'b')],
  ],
  ["children with their parent's ARN", false, secretVersion(1), secretVersion(2)],
  [
    "an association with its parent's id",
    false,
    ['azurerm_subnet', { id: SUBNET }],
    ['azurerm_subnet_route_table_association', { id: SUBNET }],
  ],
  ['an id that is only a name', false, ['aws_iam_role', { id: 'a' }], ['aws_iam_role', { id: 'a' }]],
  ['another provider', false, ['random_password', { id: 'none' }], ['random_password', { id: 'none' }]],
])('%s: managed twice is %s', async (_, isTwice, ...pair) => {
  const { findings } = await examine(
    pair.map(([type, attributes], index) =>
      resource(`hashicorp/${type.split('_')[0]}`, `${type}.n${index}`, attributes),
    ),
  );
  expect(findings.filter(({ rule }) => rule === 'core/managed-twice').map(({ severity }) => severity)).toEqual(
    isTwice ? ['info'] : [],
  );
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

test('a data source does not manage what it reads', async () => {
  const role = resource('hashicorp/aws', 'aws_iam_role.main', ROLE);
  expect(await rulesOn(role, { ...role, mode: 'data' })).toEqual([]);
});
