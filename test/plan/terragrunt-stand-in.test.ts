import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inPlaceOfPlan } from '../../src/plan/live/terragrunt';
import { UserCli } from '../../src/terraform/user-cli';
import { folder } from '../support/cli';

test('a connection that says nothing is not taken for the plan', async () => {
  const cwd = folder();
  const source = `#!${process.execPath}
    const engine = process.env.TG_TF_PATH;
    const plan = () => require('child_process').execFileSync(engine, ['plan', '-lock=false']);
    require('net').connect(engine.replace(/engine$/, 'socket')).end().on('close', plan);`;
  writeFileSync(join(cwd, 'terragrunt'), source, { mode: 0o755 });
  const cli = new UserCli(join(cwd, 'terragrunt'));
  const args = await inPlaceOfPlan(cli, cli, { args: [], cwd, env: {} }, {}, async (call) => call.args);
  expect(args).toEqual(['-lock=false']);
});
