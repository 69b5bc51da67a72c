import { expect, test } from 'vitest';
import { bareUrl, secretsIn, withoutCredentials } from '../../src/support/credentials';

const SECRET = 'hunter2hunter2';

test.each([
  `Get "https://ci:${SECRET}@mirror.example/providers/": connection refused`,
  `parse "http://u:${SECRET}/x@127.0.0.1:9/s": invalid port ":${SECRET}" after host`,
  `postgres://u:a@${SECRET}@db.example/states`,
  `https://u:a?${SECRET}@db.example/states`,
  `https://${SECRET}@git.example/modules.git`,
  `https://blob.example/state?user=a@b&sig=${SECRET}`,
  `Error: Invalid value\n  on main.tf line 3:\n   3:     key = "${SECRET}"\n    │ var.key is "${SECRET}"`,
  `host=db.example password=${SECRET} dbname=states`,
  `The value of assume_role={external_id="${SECRET}" is not valid`,
  `{"access_token": "${SECRET}"}`,
  `Authorization: Bearer ${SECRET}`,
])('no credential is left in %j', (text) => {
  expect(withoutCredentials(text)).not.toContain(SECRET);
});

test('what the reader needs stays', () => {
  expect(withoutCredentials(`Get "https://ci:${SECRET}@mirror.example/a?b=c": invalid token: expired`)).toBe(
    'Get "https://mirror.example/a": invalid token: expired',
  );
  expect(bareUrl('envs/a@b.tfstate')).toBe('envs/a@b.tfstate');
});

test('a known secret is hidden wherever it stands, escaped or not', () => {
  const secrets = secretsIn({ bucket: 'states', headers: { 'X-Key': 'a"b/cd' }, address: `http://u:${SECRET}/x@h` });
  expect(withoutCredentials(`states: a"b/cd a\\"b/cd a%22b%2Fcd ${SECRET}`, secrets)).toBe(
    'states: (hidden) (hidden) (hidden) (hidden)',
  );
});
