// `edit` beside `fix`, and `diff` beside `check`, on the same 100 MB state.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from './jobs';
import { tfdoctor } from './race';
import { LOCKED, lockFileOf, SHAPES, writeState } from './states';

const STATE = 'terraform.tfstate';

function writeRoot(cwd: string): { address: string; text: string } {
  writeFileSync(join(cwd, '.terraform.lock.hcl'), lockFileOf(LOCKED));
  const address = writeState(join(cwd, STATE), SHAPES.mixed, 1e8);
  return { address, text: readFileSync(join(cwd, STATE), 'utf8') };
}

const edit: Job = (cwd) => {
  const { address, text } = writeRoot(cwd);
  return {
    ours: tfdoctor('edit', address, '--set', 'note="edited"', '--yes'),
    peers: { 'tfdoctor fix': tfdoctor('fix', '--yes') },
    rounds: 5,
    prepare() {
      for (const name of readdirSync(cwd).filter((name) => name.endsWith('.backup'))) rmSync(join(cwd, name));
      writeFileSync(join(cwd, STATE), text, { flush: true });
    },
  };
};

const diffWith =
  (makeOther: (text: string) => string): Job =>
  (cwd) => {
    writeFileSync(join(cwd, 'other.tfstate'), makeOther(writeRoot(cwd).text));
    return {
      ours: tfdoctor('diff', 'other.tfstate', STATE),
      peers: { 'tfdoctor check': tfdoctor('check') },
      rounds: 5,
    };
  };

function changeFewIds(text: string): string {
  let seen = 0;
  return text.replaceAll('"id": "', (found) => (seen++ % 1000 === 0 ? `${found}old-` : found));
}

function reverseOnOneLine(text: string): string {
  const state = JSON.parse(text);
  return JSON.stringify({ ...state, resources: state.resources.reverse() });
}

export const SURGERY_JOBS: [string, Job][] = [
  ['edit, 100 MB', edit],
  ['diff, 100 MB, a few changes', diffWith(changeFewIds)],
  ['diff, 100 MB, another order and layout', diffWith(reverseOnOneLine)],
  ['diff, 100 MB, every instance changed', diffWith((text) => text.replaceAll('"id": "', '"id": "old-'))],
];
