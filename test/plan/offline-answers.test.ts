import { expect, test } from 'vitest';
import { withPlanFindings } from '../../src/plan/findings';
import { Observer } from '../../src/plan/observe';
import { offlineAnswers } from '../../src/plan/offline/answers';
import { Places } from '../../src/plan/places';
import { ERROR, WARNING } from '../../src/provider/protocol';
import { encodeValue } from '../../src/provider/values';
import { parseState } from '../../src/state/parse';

const state = parseState(Buffer.from('{"version":4}'), 'state');
const stored = { json: Buffer.from('{"id":"swordfish"}') };

/** The titles of the failures after a provider has said this, and Terraform has repeated what reached it. */
async function titlesAfter(method, severity, summary) {
  const observer = new Observer();
  const answers = offlineAnswers({ observer, standIn: { madeUp: {}, refused: 0 } });
  const forward = async () => ({ diagnostics: [{ severity, summary, detail: '', path: null }] });
  const reply = await answers[method]({ method, request: { type: 'a', stored }, isConfigured: true, forward });
  const diagnostics = reply.diagnostics.map((one) => ({ ...one, severity: severity === ERROR ? 'error' : 'warning' }));
  const run = { isOk: true, diagnostics, changes: [], refreshed: new Set() };
  return observer.outcome(run, state, new Places([])).failures.map(({ title }) => title);
}

test.each(['MoveResourceState', 'UpgradeResourceIdentity'])(
  'an error of %s loses the stored values',
  async (method) => {
    expect(await titlesAfter(method, ERROR, 'Cannot parse swordfish')).toEqual(['Cannot parse …']);
  },
);

test.each([
  ['"token": required field is not set', 'setting', ['token']],
  ['JSON credentials are not valid', 'setting', ['credentials']],
  ['The retry mode is not valid', 'invalid', []],
])('of a provider block, %j is taken for %s', async (summary, kind, path) => {
  const noted = [];
  const observer = { failure: (failure) => noted.push(failure) };
  const provider = {
    type: ['object', { token: 'string' }],
    members: new Map(['token', 'credentials'].map((name) => [name, {}])),
  };
  await offlineAnswers({ provider: { address: 'a' }, observer, standIn: { madeUp: {} } }).ValidateProviderConfig({
    method: 'ValidateProviderConfig',
    request: { config: encodeValue({ token: null }, provider.type) },
    schemas: { provider },
    forward: async () => ({ diagnostics: [{ severity: ERROR, summary, detail: '', path: null }] }),
  });
  expect(noted).toMatchObject([{ kind, path }]);
});

test("a provider's warning does not pass as Terraform's", async () => {
  expect(await titlesAfter('UpgradeResourceState', WARNING, 'swordfish is deprecated')).toEqual([]);
});

test("an invalid block confirms its instances' rule, and is not reported beside it", () => {
  const rule = { kind: 'provider', signatures: [['does not support']] };
  const findings = [0, 1].map((key) => ({ rule, draft: {}, finding: { address: `a.b[${key}]`, path: [] } }));
  const location = { file: 'main.tf', line: 4 };
  const failures = [{ kind: 'invalid', location, address: 'a.b', path: [], output: 'It does not support "a".' }];
  const result = withPlanFindings({ state, findings, providers: [] }, { changes: [], failures });
  expect(result.map(({ finding }) => finding)).toMatchObject(
    Array(2).fill({ confirmed: true, detail: 'at main.tf:4' }),
  );
});
