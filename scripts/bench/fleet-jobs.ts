// Many local roots, beside a loop that runs Terraform in each.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { terraform } from '../../test/support/binaries';
import type { Job } from './jobs';
import { type Runner, tfdoctor } from './race';
import { LOCKED, lockFileOf, SHAPES, writeState } from './states';

const STATE = 'terraform.tfstate';

/** Writes them afresh, and returns an address that each of them has. */
function writeRoots(cwd: string, count: number, bytes: number): string {
  const address = writeState(join(cwd, STATE), SHAPES.mixed, bytes);
  const state = readFileSync(join(cwd, STATE));
  rmSync(join(cwd, 'roots'), { recursive: true, force: true });
  for (let index = 0; index < count; index++) {
    const root = join(cwd, 'roots', `r${index}`);
    mkdirSync(root, { recursive: true });
    writeFileSync(join(root, 'main.tf'), 'resource "aws_vpc" "network" {\n  cidr_block = "10.0.0.0/16"\n}\n');
    writeFileSync(join(root, '.terraform.lock.hcl'), lockFileOf(LOCKED));
    writeFileSync(join(root, STATE), state);
  }
  return address;
}

const inEachRoot = (command: string, address = ''): Runner => ({
  line: [
    'sh',
    '-c',
    `for root in roots/*; do "${terraform()}" ${command} -state="$root/${STATE}" ${address} || exit; done`,
  ],
});

const check: Job = (cwd) => {
  writeRoots(cwd, 1000, 1e5);
  return {
    ours: tfdoctor('check', '--recursive', 'roots'),
    peers: { 'terraform state list on each': inEachRoot('state list') },
    rounds: 1,
  };
};

const fix =
  (count: number, bytes: number): Job =>
  (cwd) => ({
    ours: tfdoctor('fix', '--recursive', '--yes', 'roots'),
    peers: { 'terraform state rm on each': inEachRoot('state rm', writeRoots(cwd, count, bytes)) },
    rounds: 1,
    prepare: () => void writeRoots(cwd, count, bytes),
  });

export const FLEET_JOBS: [name: string, job: Job][] = [
  ['check, 1,000 roots of 100 KB', check],
  ['fix, 200 roots of 1 MB', fix(200, 1e6)],
  ['fix, 1,000 roots of 100 KB', fix(1000, 1e5)],
];
