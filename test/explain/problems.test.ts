import { expect, test } from 'vitest';
import { explain } from '../../src/index';
import { folder, tfdoctor } from '../support/cli';
import { madeUpRule } from '../support/rules';
import { resourceOf, stateText } from '../support/states';

const problemsOf = async (log) => (await explain({ log })).problems;
const unanswered = (address, call) =>
  `Error: Plugin did not respond\n\n  with ${address},\n\nThe plugin failed to respond to the\nplugin.(*GRPCProvider).${call} call.\n\n`;
const stack = (...names) =>
  `panic: runtime error: index out of range [1] with length 1\n\ngoroutine 7 [running]:\n${names.map((name) => `${name}(0x1)\n\t/src/file.go:12 +0x1\n`).join('')}`;
const OWN = 'example.test/terraform-provider-acme/acme';
const crash = (call) =>
  `Stack trace from the terraform-provider-acme_v1.2.3 plugin:\n\n${stack('example.test/lib/json.decode', `${OWN}/errs.Must[...]`, `${OWN}.flatten`, `example.test/tfplugin5._Provider_${call}_Handler`)}`;

test.each([
  ['ReadResource', 'refresh', 'tfdoctor plan'],
  ['PlanResourceChange', 'plan', 'tfdoctor plan'],
  ['UpgradeResourceState', 'upgrade', 'tfdoctor check --provider acme@1.2.3 --replay'],
  ['ValidateResourceConfig', 'validate', '--forecast'],
])('a panic in %s blames only the instances in that call', async (call, phase, next) => {
  const log = [
    unanswered('acme_a.guilty["x"]', call),
    unanswered('acme_a.innocent', 'ApplyResourceChange'),
    unanswered('other_a.innocent', call),
    crash(call),
  ];
  expect(await problemsOf(log.join(''))).toEqual([
    expect.objectContaining({ phase, addresses: ['acme_a.guilty["x"]'], next: expect.stringContaining(next) }),
  ]);
});

test("the frames start at the provider's own code", async () => {
  expect((await problemsOf(crash('ReadResource')))[0].frames[0]).toBe('acme.flatten (file.go:12)');
});

test('a provider block is told from an instance', async () => {
  const block = 'provider["example.test/acme/acme"].eu';
  expect(await problemsOf(unanswered(block, 'ConfigureProvider') + crash('Configure'))).toMatchObject([
    { phase: 'configure', addresses: [block] },
  ]);
});

test("a crash of the CLI is told from a provider's", async () => {
  const log = stack('example.test/cty.ListVal', 'github.com/hashicorp/terraform/internal/terraform.(*Graph).walk');
  expect((await problemsOf(log))[0].summary).toMatch(/^Terraform itself/);
});

test('a debug log of Terraform 0.13', async () => {
  const prefix = '2020-08-11T10:00:00.000+0200 [DEBUG] plugin.terraform-provider-acme_v1.2.3_x4: ';
  const lines = stack(`${OWN}.flatten`, `${OWN}.resourceWidgetRead`).replace(/^(?=.)/gm, prefix);
  expect(
    await problemsOf(`${lines}\nError: rpc error: code = Unavailable desc = transport is closing\n`),
  ).toMatchObject([{ phase: 'refresh', summary: expect.stringContaining('acme 1.2.3') }]);
});

test('without a stack, the interrupted calls give the phase', async () => {
  expect(await problemsOf(unanswered('acme_a.b', 'ReadResource'))).toMatchObject([
    { phase: 'refresh', addresses: ['acme_a.b'] },
  ]);
});

test('each error is accounted for, and a warning is none', async () => {
  const log = `Error: Unsupported argument\n\n  on main.tf line 3, in resource "acme_a" "b":\n
Warning: Deprecated\n\n  with acme_a.warned,\n
Error: Error acquiring the state lock\n\nLock Info:\n  ID:        4f-2\n  Operation: OperationTypeApply\n  Who:       ci@runner\n
Error: Inconsistent dependency lock file\n\nError: Something new\n\n  with module.m.acme_a.c[0],\n`;
  expect(await problemsOf(log)).toMatchObject([
    { phase: 'validate', addresses: ['acme_a.b'], next: expect.stringContaining('--forecast') },
    { phase: 'lock', next: expect.stringMatching(/ci@runner.*force-unlock 4f-2/) },
    { phase: 'init' },
    { phase: 'unknown', addresses: ['module.m.acme_a.c[0]'] },
  ]);
});

test('a replacement names the top-level attribute that forces it', async () => {
  const log = `  # acme_a.b["x y"] must be replaced
-/+ resource "acme_a" "b" {
      ~ id   = "1" -> (known after apply)
      ~ tags = {
          ~ private_key = "a" -> "b" # forces replacement
        }
    }

  # acme_a.c will be updated in-place
  ~ resource "acme_a" "c" {
      ~ size = 1 -> 2
    }
`;
  expect(await problemsOf(log)).toMatchObject([
    { phase: 'plan', addresses: ['acme_a.b["x y"]'], attributes: ['tags'] },
  ]);
});

test('a state that does not show the fault does not clear an instance that the log names', async () => {
  const cwd = folder({
    log: 'Error: Resource instance managed by newer provider version\n\nThe current state of aws_vpc.v was created by a newer provider\nversion. Upgrade the aws provider to work with this state.\n',
    state: stateText([resourceOf('hashicorp/aws', 'aws_vpc.v', [{ attributes: { id: 'v' } }])]),
  });
  const { stdout } = await tfdoctor(['explain', 'log', '--state', 'state', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout).matches[0].addresses).toEqual(['aws_vpc.v']);
});

test("the config file's rules are read", async () => {
  const rule = madeUpRule({
    signatures: [['a widget is odd']],
  });
  const cwd = folder({ '.tfdoctor.yaml': 'rules: [own]', 'own/odd.yaml': JSON.stringify(rule) });
  expect((await tfdoctor(['explain', '-'], { cwd, input: 'Error: a widget is odd' })).stdout).toContain('[acme/odd]');
});
