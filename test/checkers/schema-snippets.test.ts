import { expect, test } from 'vitest';
import { examine, resource } from './examine';

const stored = (source, address, fields = {}, keys = [undefined]) => ({
  ...resource(source, address, {}),
  instances: keys.map((index_key) => ({ index_key, schema_version: 0, attributes: { id: 'hunter2' } })),
  ...fields,
});
const server = (fields, keys) => stored('hashicorp/azurerm', 'azurerm_sql_server.main', fields, keys);

async function snippets(provider, ...resources) {
  const { findings } = await examine(resources, { provider });
  expect(JSON.stringify(findings)).not.toContain('hunter2');
  return findings.filter(({ rule }) => rule.endsWith('/removed-type')).map(({ snippet }) => snippet);
}
const values = (texts, name) => texts.flatMap((text) => text?.match(new RegExp(`(?<=^  ${name} += ).*`, 'gm')) ?? []);

test('a type without a successor is only forgotten', async () => {
  expect(await snippets('aws@6.0.0', stored('hashicorp/aws', 'aws_simpledb_domain.main'))).toEqual([
    `# Delete the resource block, and apply this with a provider older than 6.0.0.
# It needs at least Terraform 1.7 or OpenTofu 1.10.
removed {
  from = aws_simpledb_domain.main
  lifecycle {
    destroy = false
  }
}
# Or, with any release: terraform state rm aws_simpledb_domain.main`,
  ]);
});

test('one `removed` block without keys serves all instances, and each is imported with its keys', async () => {
  const found = await snippets(
    'azurerm@4.0.0',
    server({ module: 'module.db["eu"]' }, [0, 1]),
    server({ module: 'module.db["us"]' }, [0]),
  );
  expect(values(found, 'from')).toEqual(['module.db.azurerm_sql_server.main']);
  expect(values(found, 'to')).toEqual([
    'module.db["eu"].azurerm_mssql_server.main[0]',
    'module.db["eu"].azurerm_mssql_server.main[1]',
    'module.db["us"].azurerm_mssql_server.main[0]',
  ]);
  expect(found.join('\n').match(/(?<=state rm ).*/g)).toEqual([
    `'module.db["eu"].azurerm_sql_server.main'`,
    `'module.db["us"].azurerm_sql_server.main'`,
  ]);
});

test('keys stay text in HCL and in the shell', async () => {
  const found = await snippets('azurerm@4.0.0', server({ module: `module.db["a'$(b)\\n"]` }, ['"]\n${file("x")}']));
  expect(values(found, 'to')).toEqual([
    `module.db["a'$(b)\\n"].azurerm_mssql_server.main["\\"]\\n$\${file(\\"x\\")}"]`,
  ]);
  expect(found[0]).toContain(`state rm 'module.db["a'\\''$(b)\\n"].azurerm_sql_server.main'\n`);
});

test.each([{ name: 'main\n}\nresource "x" "y" {' }, { name: 'main\u202e' }, { module: 'module.db; reboot' }])(
  'an address with %j gets a finding and no snippet',
  async (fields) => {
    expect(await snippets('azurerm@4.0.0', server(fields))).toEqual([undefined]);
  },
);

test('a deposed object is forgotten and not imported', async () => {
  const instances = [{ deposed: '00000001', schema_version: 0, attributes: {} }];
  const found = await snippets('azurerm@4.0.0', server({ instances }));
  expect([values(found, 'from'), values(found, 'to')]).toEqual([['azurerm_sql_server.main'], []]);
});

test('several successors leave the choice open', async () => {
  const found = await snippets('azurerm@5.0.0', stored('hashicorp/azurerm', 'azurerm_app_service.main'));
  expect(found[0]).toContain('# NEW_TYPE is azurerm_linux_web_app or azurerm_windows_web_app.');
  expect(values(found, 'to')).toEqual(['NEW_TYPE.main']);
});

test('a successor that is gone too is not offered', async () => {
  const pool = stored('hashicorp/azurerm', 'azurerm_storage_disks_pool.main');
  expect(values(await snippets('azurerm@3.0.0', pool), 'to')).toEqual(['azurerm_disk_pool.main']);
  expect(values(await snippets('azurerm@4.0.0', pool), 'to')).toEqual([]);
});

test.each([
  ['4.52.0', 'moved'],
  ['5.18.0', 'removed import import'],
  ['5.19.0', 'moved'],
])('a record on cloudflare %s gets: %s', async (version, blocks) => {
  const record = stored('cloudflare/cloudflare', 'cloudflare_record.www', {}, ['a', 'b']);
  const found = await snippets(`cloudflare/cloudflare@${version}`, record);
  expect(found.join('\n').match(/^\w+(?= \{)/gm)).toEqual(blocks.split(' '));
});

test('an access policy with an application_id is only forgotten, and keeps its siblings from moving', async () => {
  const policy = (...ids) =>
    stored('cloudflare/cloudflare', 'cloudflare_access_policy.staff', {
      instances: ids.map((application_id, index_key) => ({ index_key, attributes: { application_id } })),
    });
  const blocks = async (...ids) =>
    (await snippets('cloudflare/cloudflare@5.19.0', policy(...ids))).join('\n').match(/^\w+(?= \{)/gm);
  expect(await blocks(null, '')).toEqual(['moved']);
  expect(await blocks('hunter2')).toEqual(['removed']);
  expect(await blocks('hunter2', null)).toEqual(['removed', 'import']);
});

test("OpenTofu's state gets its command", async () => {
  const [snippet] = await snippets('aws@6.0.0', stored('registry.opentofu.org/hashicorp/aws', 'aws_simpledb_domain.a'));
  expect(snippet).toContain(': tofu state rm aws_simpledb_domain.a');
});
