import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, reportOf } from '../support/cli';
import { providerRoot } from '../support/provider-root';

test('a real plan shows which replacement the configuration did not ask for', async () => {
  const pets = (length) =>
    `resource "random_pet" "asked" {\n  length = ${length}\n}\nresource "random_pet" "unasked" {}\n`;
  const { cwd, run } = await providerRoot('hashicorp/random', '3.9.0', {
    'main.tf': 'module "pets" {\n  source = "./pets"\n  count = 1\n}\n',
    'pets/main.tf': pets(2),
  });
  await run('apply', '-auto-approve');
  const state = join(cwd, 'terraform.tfstate');
  writeFileSync(state, readFileSync(state, 'utf8').replaceAll('"separator": "-"', '"separator": "_"'));
  writeFileSync(join(cwd, 'pets/main.tf'), pets(3));
  await run('plan', '-out=saved');
  const plan = join(folder({ 'plan.json': (await run('show', '-json', 'saved')).stdout }), 'plan.json');
  expect((await reportOf(['check', cwd, '--plan', plan])).findings).toMatchObject([
    { severity: 'warning', address: 'module.pets[0].random_pet.unasked', path: ['separator'] },
  ]);
});
