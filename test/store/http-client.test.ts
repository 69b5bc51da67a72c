import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { httpClient } from '../../src/store/direct/http-client';
import { lockJson, newLockInfo } from '../../src/store/direct/lock-info';
import { proxyFor } from '../../src/store/direct/proxy';
import { Settings } from '../../src/store/direct/settings';
import { standIn } from '../support/loopback';

async function serve(answer) {
  const server = await standIn(answer);
  onTestFinished(server.stop);
  return server;
}

test('a silent server is given up on', async () => {
  const { url } = await serve(() => new Promise(() => {}));
  await expect(httpClient({ patience: 20, retries: 0 }, {}).request({ url })).rejects.toThrow(/did not answer in time/);
});

test('only a repeatable request is tried again, and not without end', async () => {
  const { url, requests } = await serve(() => 'cut');
  const client = httpClient({ retries: 1000, firstWait: 0 }, {});
  await expect(client.request({ url, method: 'POST' })).rejects.toThrow(/connection was cut/);
  expect(requests.length).toBe(1);
  await expect(client.request({ url })).rejects.toThrow(/connection was cut/);
  expect(requests.length).toBe(12);
});

test('a request may have arrived if any of its tries may have', async () => {
  const server = await serve(() => server.stop() ?? 'cut');
  const fail = () =>
    httpClient({ firstWait: 1 }, {})
      .request({ url: server.url })
      .catch((error) => error);
  expect(await fail()).toMatchObject({ code: 'ECONNREFUSED', mayHaveArrived: true });
  expect(await fail()).toMatchObject({ code: 'ECONNREFUSED', mayHaveArrived: false });
});

test('a token with a line break is refused without being shown', async () => {
  const { url } = await serve(() => [200]);
  const sent = httpClient({}, {}).request({ url, headers: { authorization: 'Bearer hunter2\r' } });
  await expect(sent).rejects.toThrow(/^the header "authorization" cannot be sent\. [\w ']+credentials\.$/);
});

test('credentials follow a redirect only on the same server', async () => {
  const other = await serve(() => [200, 'there']);
  const first = await serve(({ url }) => [302, '', { location: url.pathname === '/a' ? '/b' : other.url }]);
  const headers = { authorization: 'Bearer x', 'x-custom': 'x' };
  expect(String((await httpClient({}, {}).request({ url: `${first.url}/a`, headers })).body)).toBe('there');
  expect(first.requests[1].headers).toMatchObject(headers);
  expect(Object.keys(other.requests[0].headers).sort()).toEqual(['connection', 'host']);
});

test('the proxy comes from the given environment', async () => {
  const proxy = await serve(({ url }) => [200, url.href]);
  const response = await httpClient({}, { http_proxy: proxy.url }).request({ url: 'http://states.test/app?a=1' });
  expect(String(response.body)).toBe('http://states.test/app?a=1');
});

test.each([
  ['https://states.test', '', true],
  ['https://localhost', '', false],
  ['https://127.0.0.2', '', false],
  ['https://states.test', '*', false],
  ['https://a.states.test', 'other.test, STATES.test', false],
  ['https://mystates.test', 'states.test', true],
  ['https://states.test', '.states.test', true],
  ['https://a.states.test', '*.states.test', false],
  ['https://states.test', 'states.test:443', false],
  ['https://states.test:8443', 'states.test:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.3.7', '192.0.2.0/24', true],
  ['https://[2001:db8::1]', '2001:db8::1', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', (url, except, isProxied) => {
  expect(proxyFor(new URL(url), { https: 'proxy.test:3128', except })?.href).toBe(
    isProxied ? 'http://proxy.test:3128/' : undefined,
  );
});

test('any NO_PROXY can be read', () => {
  const entry = fc.string({ unit: fc.constantFrom(...'0129.:/[]*,af ') });
  const choose = (except) => void proxyFor(new URL('https://192.0.2.1'), { https: 'proxy.test', except });
  fc.assert(fc.property(entry, choose), { seed: 1 });
});

test('a lock is written as Go would write it again', () => {
  expect(lockJson({ ...newLockInfo(), Path: 'a&b' })).toMatch(/"Created":"[\d-]+T[\d:]+Z","Path":"a\\u0026b"\}$/);
});

test('settings are converted, outrank the environment, and are never quoted', () => {
  const settings = new Settings({ on: 'true', count: '3', unset: null, block: [{ a: 1 }], bad: 'hunter2' }, { V: '0' });
  const values = [settings.flag('on', 'V'), settings.flag('unset', 'V'), settings.number('count')];
  expect([...values, settings.block('block').text('a')]).toEqual([true, false, 3, '1']);
  expect(() => settings.flag('bad')).toThrow(/^the backend's setting "bad" must be true or false\.$/);
});
