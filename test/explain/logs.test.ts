import { describe, expect, test } from 'vitest';
import { explain } from '../../src/index';
import { folder } from '../support/cli';
import { madeUpRule } from '../support/rules';

const problemsOf = async (log) => (await explain({ log })).problems;
const OWN = 'example.test/terraform-provider-acme/acme';
const HEADER = 'Stack trace from the terraform-provider-acme_v1.2.3 plugin:\n\n';
const RUNNING = 'goroutine 7 [running]:\n';
const frames = (...names) => names.map((name) => `${name}(0x1)\n\t/src/my code/file.go:12 +0x1\n`).join('');
const handler = (call) => `example.test/tfplugin6._Provider_${call}_Handler`;
const framed = (text) => `╷\n${text.replace(/^/gm, '│ ')}\n╵\n`;
const unanswered = (address, call) =>
  framed(
    `Error: Plugin did not respond\n\n  with ${address},\n\nIt failed to respond to the plugin6.(*GRPCProvider).${call} call.`,
  );

describe('a crash', () => {
  const own = frames(`${OWN}.flatten`, handler('ReadResource'));

  test.each([
    [
      'raised again',
      `panic: hunter2 [recovered]\n\tpanic: hunter2\n\n${RUNNING}${frames(`${OWN}.guard.func1`, 'panic')}${own}`,
    ],
    [
      'from a stack overflow',
      `fatal error: stack overflow\n\nruntime stack:\n${frames('runtime.throw')}\ngoroutine 7 gp=0x1 m=0 mp=0x2 [running]:\n${own}`,
    ],
    [
      'from a race',
      `fatal error: concurrent map writes\n\n${RUNNING}${frames('internal/runtime/maps.fatal')}${own}\ngoroutine 8 [select]:\n${frames(handler('ApplyResourceChange'))}`,
    ],
    ['without its message', own],
  ])('%s is one problem', async (_, trace) => {
    const explanation = await explain({ log: unanswered('acme_a.b', 'ReadResource') + HEADER + trace });
    expect(explanation.problems).toMatchObject([
      { phase: 'refresh', addresses: ['acme_a.b'], frames: ['acme.flatten (file.go:12)', expect.anything()] },
    ]);
    expect(explanation.problems[0].summary).toContain('acme 1.2.3');
    expect(JSON.stringify(explanation)).not.toContain('hunter2');
  });

  test('is found in a fragment, but not in goroutines that only wait', async () => {
    expect(await problemsOf(own)).toMatchObject([{ phase: 'refresh' }]);
    expect(await problemsOf(`goroutine 8 [select]:\n${own}`)).toEqual([]);
  });

  test('of the CLI needs no "panic:"', async () => {
    const cli = 'github.com/hashicorp/terraform/internal';
    const stack = frames('runtime/debug.Stack', `${cli}/logging.PanicHandler`, 'panic', `${cli}/cloud.run`);
    const log = `!!!!!!!! TERRAFORM CRASH !!!!!!!!\n\nruntime error: index out of range [1]\n${RUNNING}${stack}`;
    expect(await problemsOf(log)).toMatchObject([
      { summary: 'Terraform itself panicked: index out of range', frames: ['cloud.run (file.go:12)'] },
    ]);
  });

  test.each([
    [['flattenUpgradeSettings', 'widgetRead'], 'refresh'],
    [['widgetRead', 'widgetCreate'], 'apply'],
    [['widgetStateUpgradeV0'], 'upgrade'],
    [['widgetStateRefreshFunc.func1'], 'unknown'],
  ])('in %s is of the phase %s', async (names, phase) => {
    const log = `${HEADER}panic: x\n\n${RUNNING}${frames(...names.map((name) => `${OWN}.${name}`))}`;
    expect(await problemsOf(log)).toMatchObject([{ phase }]);
  });

  test('is read from between the other lines of a debug log', async () => {
    const line = '10:00:00 [DEBUG] provider.terraform-provider-acme_v1.2.3: $&\n10:00:00 [TRACE] walking';
    expect(await problemsOf(`panic: x\n${RUNNING}${own}`.replace(/.+/g, line))).toMatchObject([
      { phase: 'refresh', summary: 'The provider acme 1.2.3 panicked' },
    ]);
  });

  test('in an old apply suspects the unfinished changes', async () => {
    const log = `acme_a.done: Creating...\nacme_a.open: Creating...\nacme_a.done: Creation complete after 1s
Error: rpc error: code = Unavailable desc = transport is closing\n`;
    expect(await problemsOf(log)).toMatchObject([{ phase: 'apply', addresses: ['acme_a.open'] }]);
  });
});

describe('an error', () => {
  test.each([
    ['Error: Error locking state: Error acquiring the state lock: already locked', 'lock'],
    ['Error: Error acquiring the state lock\n\nError message: Unsupported state file\nformat: no', 'load'],
    ['Failed to load state: bad', 'load'],
    ['Error: error configuring S3 Backend: no', 'init'],
    ['Error: Duplicate resource instance in state', 'load'],
    ['Error: Duplicate resource "a" configuration', 'validate'],
    ['Error: Missing Upgraded\nResource State', 'upgrade'],
    ['Error: reading account\n\n  with provider["example.test/acme/acme"],', 'configure'],
    ['acme_a.b: Modifying... [id=1]\nError: reading it\n\n  with acme_a.b,', 'apply'],
    ['Error: Plugin error\n\nAn error from plugin.(*GRPCProvider).PlanResourceChange: too large', 'plan'],
    ['The plugin.(*GRPCProvider).ReadResource request was cancelled.', 'refresh'],
    ['[ERROR] eval: *terraform.EvalDiff, err: rpc error: code = Unavailable desc = closing', 'plan'],
  ])('%j is of the phase %s', async (log, phase) => {
    expect(await problemsOf(log)).toMatchObject([{ phase }]);
  });

  test('ends with its frame, and neither a quoted error nor an exit code is another', async () => {
    const log = `${framed('Error: Odd\n\nOutput:\nError: hunter2')}Resource acme_a.other is fine\nError: Process completed with exit code 1.\n`;
    expect(await problemsOf(log)).toMatchObject([{ addresses: [] }]);
  });

  test('takes its phase from the rule that knows it', async () => {
    const rule = madeUpRule({
      phase: 'upgrade',
      message: 'A refresh does not cure it.',
      signatures: [['a widget is odd']],
    });
    const rules = [folder({ 'odd.yaml': JSON.stringify(rule) })];
    expect((await explain({ log: 'Error: a widget is odd', rules })).problems).toMatchObject([{ phase: 'upgrade' }]);
  });

  const [first, second] = [
    framed('Error: Unsupported argument\n  with acme_a.one,'),
    framed('Error: creating it\n  with acme_a.two,'),
  ];
  const ofUnit = (unit, text) => text.split('\n').map((line) => `10:00:00.000 STDERR [${unit}] tofu: ${line}`);
  test.each([
    [
      "mixed with another unit's",
      ofUnit('a', first)
        .flatMap((line, at) => [line, ofUnit('b', second)[at]])
        .join('\n'),
    ],
    ['repeated in a summary', `${first}${second}* failed\n${first.replace(/^/gm, '  ')}`],
    ["in Terragrunt's JSON", [first, second].map((msg) => JSON.stringify({ time: 'now', msg })).join('\n')],
    ['quoted', (first + second).replace(/^/gm, '> ')],
    ['from a container', (first + second).replace(/^(│ |╷|╵)/gm, 'infra-1  | ')],
  ])('is found once when %s', async (_, log) => {
    expect(await problemsOf(log)).toMatchObject([
      { phase: 'validate', addresses: ['acme_a.one'] },
      { phase: 'apply', addresses: ['acme_a.two'] },
    ]);
  });
});

describe('a lock', () => {
  const info = '\nLock Info:\n  ID:  4f-2\n  Who: ci@runner\n';
  test.each([
    [`state blob is already locked${info}`, /ci@runner.*force-unlock 4f-2/, /no holder/],
    [`resource temporarily unavailable${info}`, /ci@runner.*still running/, /force-unlock/],
    [`Workspace is already locked: default${info}`, /database connection/, /ci@runner|force-unlock/],
    [`workspace already locked (lock ID: "org/app")${info}`, /force-unlock org\/app/, /ci@runner/],
    ['AccessDenied: hunter2', /no holder/, /force-unlock|hunter2/],
  ])('%j', async (message, wanted, unwanted) => {
    const [{ next }] = await problemsOf(`Error: Error acquiring the state lock\n\nError message: ${message}`);
    expect(next).toMatch(wanted);
    expect(next).not.toMatch(unwanted);
  });
});

describe('a replacement', () => {
  test.each([
    'is tainted, so must be replaced',
    'will be replaced, as requested',
    'will be replaced due to changes in replace_triggered_by',
  ])('that %s is found once', async (words) => {
    expect(await problemsOf(`  # acme_a.b ${words}\n`.repeat(2))).toMatchObject([{ addresses: ['acme_a.b'] }]);
  });

  test('is not forced by a line of a long text', async () => {
    const log = `  # acme_a.b must be replaced
-/+ resource "acme_a" "b" {
      ~ script = <<-EOT # forces replacement
      hunter2 = 1 # forces replacement
        EOT
      ~ rule {
          ~ port = 1 -> 2 # forces replacement
        }
    }\n`;
    expect(await problemsOf(log)).toMatchObject([{ attributes: ['script', 'rule'] }]);
  });
});

test('an endless colour code does not hide the error after it', async () => {
  expect(await problemsOf(`\x1b[${'1;'.repeat(5e6)}\nError: Unsupported argument`)).toMatchObject([
    { phase: 'validate' },
  ]);
});
