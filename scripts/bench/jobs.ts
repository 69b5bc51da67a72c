import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { terraform, tofu } from '../../test/support/binaries';
import { type Race, type Runner, tfdoctor } from './race';
import { LOCKED, lockFileOf, SHAPES, writeState } from './states';

/** Makes its input in `cwd`. */
export type Job = (cwd: string) => Omit<Race, 'cwd'>;

const SIZES = { '100 KB': 1e5, '10 MB': 1e7, '100 MB': 1e8, '1 GB': 1e9 };
type Size = keyof typeof SIZES;
type ShapeName = keyof typeof SHAPES;

const STATE = 'terraform.tfstate';
const ROUNDS: Record<Size, number> = { '100 KB': 31, '10 MB': 7, '100 MB': 3, '1 GB': 1 };

const list = (cli: string): Runner => ({ line: [cli, 'state', 'list', `-state=${STATE}`] });

/** With a lock file, the peers would want its providers installed. So the versions are named instead. */
function writeBareState(cwd: string, shape: ShapeName, size: Size): { victim: string; versions: string[] } {
  const versions = Object.entries(LOCKED).map(([source, version]) => `${source}@${version}`);
  const victim = writeState(join(cwd, STATE), SHAPES[shape], SIZES[size]);
  const used = [0, 1, 2, 3].map((index) => SHAPES[shape].make(index).source);
  return { victim, versions: versions.filter((version) => used.some((source) => version.startsWith(`${source}@`))) };
}

const flagsFor = (versions: readonly string[]): string[] => versions.map((version) => `--provider=${version}`);

const check =
  (shape: ShapeName, size: Size, ...args: string[]): Job =>
  (cwd) => ({
    ours: tfdoctor('check', STATE, ...flagsFor(writeBareState(cwd, shape, size).versions), ...args),
    peers: { 'terraform state list': list(terraform()), ...(args.length === 0 && { 'tofu state list': list(tofu()) }) },
    rounds: ROUNDS[size],
  });

const library =
  (size: Size): Job =>
  (cwd) => {
    const options = { targets: [STATE], providers: writeBareState(cwd, 'mixed', size).versions };
    const script = `require(${JSON.stringify(resolve('dist/index.js'))}).check(${JSON.stringify(options)})`;
    writeFileSync(join(cwd, 'program.cjs'), script);
    return {
      ours: { line: [process.execPath, 'program.cjs'] },
      peers: { 'terraform state list': list(terraform()) },
      rounds: ROUNDS[size],
    };
  };

const fix =
  (shape: ShapeName, size: Size): Job =>
  (cwd) => {
    const { victim, versions } = writeBareState(cwd, shape, size);
    copyFileSync(join(cwd, STATE), join(cwd, 'original'));
    const jq = `jq '.serial += 1 | del(.resources[0])' ${STATE} > edited`;
    return {
      ours: tfdoctor('fix', STATE, '--yes', ...flagsFor(versions)),
      // At 1 GB `state rm` would need about 20 GB of memory.
      peers: {
        ...(size !== '1 GB' && {
          'terraform state rm': { line: [terraform(), 'state', 'rm', `-state=${STATE}`, victim] },
        }),
        'a jq edit': { line: ['sh', '-c', jq] },
      },
      rounds: Math.min(ROUNDS[size], size === '100 MB' && shape !== 'mixed' ? 1 : 7),
      prepare() {
        for (const name of readdirSync(cwd).filter((name) => name.endsWith('.backup'))) rmSync(join(cwd, name));
        // Flushed, so that neither side pays for the writing of this copy.
        writeFileSync(join(cwd, STATE), readFileSync(join(cwd, 'original')), { flush: true });
      },
    };
  };

/** Beside `jq empty`, the least that reading such a file can cost. */
const withEvidence =
  (option: string, content: () => unknown): Job =>
  (cwd) => {
    writeFileSync(join(cwd, '.terraform.lock.hcl'), lockFileOf(LOCKED));
    writeState(join(cwd, STATE), SHAPES.mixed, SIZES['100 KB']);
    writeFileSync(join(cwd, 'evidence.json'), JSON.stringify(content()));
    const peers = { 'jq empty': { line: ['jq', 'empty', 'evidence.json'] } };
    return { ours: tfdoctor('check', option, 'evidence.json'), peers, rounds: 3 };
  };

const many = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));

function plan(): unknown {
  const made = many(30_000, SHAPES.mixed.make);
  const resource_changes = made.map(({ source, type, attributes }, index) => ({
    address: `${type}.r${index}`,
    mode: 'managed',
    type,
    provider_name: `registry.terraform.io/${source}`,
    change: { actions: [index % 50 ? 'no-op' : 'update'], before: attributes, after: attributes, after_unknown: {} },
  }));
  return { format_version: '1.2', planned_values: made, resource_changes, prior_state: made };
}

const inventory = (): unknown => ({
  apiVersion: 'v1',
  kind: 'List',
  items: many(50_000, (index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `service-${index}`, namespace: 'default' },
    data: SHAPES.mixed.make(index * 3).attributes,
  })),
});

const log: Job = (cwd) => {
  const lines = many(
    100_000,
    (index) =>
      `2027-01-02T10:11:12.1234567Z \x1b[0m\x1b[1maws_iam_role.r${index}: Refreshing state... [id=service-${index}]\x1b[0m\n`,
  );
  const crash =
    'Stack trace from the terraform-provider-kubectl_v2.0.4 plugin:\n\npanic: interface conversion: interface {} is nil, not map[string]interface {}\n\ngoroutine 1 [running]:\nkubernetes.getLiveManifestFields_WithIgnoredFields()\n';
  writeFileSync(join(cwd, 'plan.log'), lines.join('') + crash);
  return { ours: tfdoctor('explain', 'plan.log'), peers: {}, rounds: 3 };
};

const sizes = Object.keys(SIZES) as Size[];
const otherShapes = Object.keys(SHAPES).slice(1) as ShapeName[];

export const STATE_JOBS: [name: string, job: Job][] = [
  ...sizes.map((size): [string, Job] => [`check, ${size}`, check('mixed', size)]),
  ...otherShapes.map((shape): [string, Job] => [`check, 100 MB, ${shape}`, check(shape, '100 MB')]),
  ...['json', 'markdown', 'github', 'sarif', 'gitlab', 'junit'].map((format): [string, Job] => [
    `check, 100 MB, as ${format}`,
    check('mixed', '100 MB', `--format=${format}`),
  ]),
  ['check, 100 MB, all broken, as json', check('all broken', '100 MB', '--format=json')],
  ...(['100 KB', '100 MB'] as const).map((size): [string, Job] => [`library check(), ${size}`, library(size)]),
  ['check, a 70 MB plan', withEvidence('--plan', plan)],
  ['check, a 30 MB inventory', withEvidence('--inventory', inventory)],
  ['explain, a 10 MB log', log],
  ...sizes.map((size): [string, Job] => [`fix, ${size}`, fix('mixed', size)]),
  ...otherShapes.map((shape): [string, Job] => [`fix, 100 MB, ${shape}`, fix(shape, '100 MB')]),
];
