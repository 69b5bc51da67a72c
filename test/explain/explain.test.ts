import { expect, test } from 'vitest';
import { explain } from '../../src/index';
import { folder, tfdoctor } from '../support/cli';
import { brokenRoot, SAVED_FORMS, secret } from '../support/states';

const framed = (text) =>
  `╷\n${text
    .split('\n')
    .map((line) => `│ ${line}`)
    .join('\n')}\n╵\n`;
const cancelled = (index) =>
  framed(`Error: Request cancelled\n\n  with kubectl_manifest.other[${index}],\n\nThe plugin request was cancelled.`);

const crash = (provider, frame) => `${Array.from({ length: 30 }, (_, index) => cancelled(index)).join('')}
Stack trace from the terraform-provider-${provider} plugin:

panic: interface conversion: interface {} is nil, not map[string]interface {}

goroutine 12 [running]:
example.test/made/up/kubernetes.${frame}({0x0, 0x0}, 0x1)
\texample.test/made/up/kubernetes/resource.go:10 +0x9f8

Error: The terraform-provider-${provider} plugin crashed!
`;
const KUBECTL_CRASH = crash('kubectl_v2.0.4', 'getLiveManifestFields_WithIgnoredFields');
const ERROR = framed(
  `Error: Failed to unmarshal prior state\n\n  with helm_release.web["a"],\n  on main.tf line 1:\n\nAttributeName("values"): unsupported type json.Delim sent as\ntftypes.String`,
);

const eachLine = (change) => (log) => log.split('\n').map(change).join('\n');
const wrapped = (log) => log.replace(/.{48}(?=.)/g, '$&\n');
const stamped = eachLine((line) => `2027-01-02T10:11:12.1234567Z ${line}`);

const SAVED_AS = {
  'it is': (log) => log,
  'GitHub Actions': stamped,
  'gh run view': (log) => eachLine((line) => `plan\tRun terraform\t${line}`)(stamped(log)),
  GitLab: eachLine((line) => `2027-01-02T10:11:12.123456Z 01E ${line}\r`),
  Jenkins: eachLine((line) => `[2027-01-02T10:11:12.123Z] ${line}`),
  Terragrunt: eachLine((line) => `10:11:12.123 STDERR [app] terraform: ${line}`),
  colour: (log) => log.replace(/│|Error:|panic:/g, '\u001b[31m$&\u001b[0m'),
  'colour that lost its escapes': (log) => log.replace(/│|Error:/g, '[31m$&[0m'),
  'a narrow terminal': (log) => stamped(wrapped(log)),
  'a Windows code page': (log) => log.replaceAll('│', 'â”‚'),
};

test.each(Object.entries(SAVED_AS))('a log as saved by %s', async (_, save) => {
  const panic = await explain({ log: save(KUBECTL_CRASH) });
  expect(panic.matches).toMatchObject([
    { rule: 'kubectl/null-string-data', provider: 'alekc/kubectl', version: '2.0.4', addresses: [] },
  ]);
  expect(panic.log.bystanders).toBe(30);
  expect((await explain({ log: save(ERROR) })).matches[0]).toMatchObject({
    provider: 'hashicorp/helm',
    addresses: ['helm_release.web["a"]'],
  });
});

test('the output of plan -json', async () => {
  const diagnostic = {
    address: 'helm_release.web',
    detail: 'AttributeName("values"): unsupported type json.Delim sent as tftypes.String',
  };
  const log = JSON.stringify({ '@level': 'error', '@message': 'Error: Failed to unmarshal prior state', diagnostic });
  expect((await explain({ log })).matches[0].addresses).toEqual(['helm_release.web']);
});

test.each(Object.entries(SAVED_FORMS))('a log file with %s', async (_, save) => {
  expect((await tfdoctor(['explain', 'log'], { cwd: folder({ log: save(KUBECTL_CRASH) }) })).stdout).toContain(
    '[kubectl/null-string-data]',
  );
});

test('the state names the guilty instance, also when the lock file has moved on', async () => {
  const { root } = brokenRoot([secret('fine', {}, '{}'), secret('guilty')]);
  const log = KUBECTL_CRASH.replaceAll('_v2.0.4', '');
  expect((await explain({ log, state: root })).matches[0].addresses).toEqual(['kubectl_manifest.guilty']);
});

test.each([
  ['a generic panic of the same provider', crash('kubectl_v2.0.4', 'somethingElse')],
  ['the same function in another provider', crash('acme_v1.0.0', 'getLiveManifestFields_WithIgnoredFields')],
  ['the same error at another type', ERROR.replace('helm_release', 'acme_widget')],
])('%s is no match', async (_, log) => {
  expect((await explain({ log })).matches).toEqual([]);
});

test('an unknown crash gets what the log shows, and a command', async () => {
  const { code, stdout } = await tfdoctor(['explain', '-'], { input: crash('acme_v1.2.3_x5', 'readWidget') });
  expect(code).toBe(0);
  expect(stdout).toContain('kubernetes.readWidget (resource.go:10)');
  expect(stdout).toContain('    tfdoctor plan\n');
});
