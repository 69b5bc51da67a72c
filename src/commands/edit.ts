import { isPatchable } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import { loadPolicy } from '../policy/policy';
import { compareStates, type StateChange } from '../repair/changes';
import { commit, destinationFor, type WriteOptions } from '../repair/commit';
import { beginBackupOfLargeFile } from '../repair/early-backup';
import { asStored } from '../repair/stored-state';
import { rewriteFromText, textFor } from '../repair/text-edits';
import { parseChange, rewritesFor, type ValueChange } from '../repair/value-edits';
import { Repositories } from '../roots/repository';
import type { Target } from '../roots/target';
import type { Instance, State } from '../state/model';
import { parseState } from '../state/parse';
import { nextSerial, type Rewrite, rewriteState } from '../state/rewrite';
import { type Address, instancesAt, instancesOf, objectName, parseAddress } from '../state/selection';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { listOf } from '../support/words';
import { type DepthOptions, openDepths } from './depths';
import { type Examiner, type ExaminerOptions, openExaminer } from './examiner';
import { judgeEdit } from './judge-edit';
import { type OneStateOptions, refuseStandardInput, withOneState } from './one-state';
import { accessOf } from './options';

export interface EditOptions
  extends OneStateOptions,
    ExaminerOptions,
    Omit<DepthOptions, 'via' | 'findRelease'>,
    WriteOptions {
  /** One instance, or a resource for all of its instances. */
  readonly address: string;
  /** Edit the deposed object with this key, and not the current one. */
  readonly deposed?: string;
  /** Applied in order. */
  readonly changes?: readonly ValueChange[];
  /**
   * Used if there are no `changes`. It is given one instance as JSON, with its secrets, and returns it edited. If that
   * cannot be used it is called again, with its own text and the problem. It returns undefined to give up.
   */
  readonly editText?: (text: string, problem?: string) => string | undefined | Promise<string | undefined>;
  /** The config file, whose own rules judge the result too. Default: the nearest `.tfdoctor.yaml`. */
  readonly config?: string;
  /** Write even if the rules or the provider find fault with the result. */
  readonly force?: boolean;
  /** Work out and judge the edit, and write nothing. */
  readonly dryRun?: boolean;
  /** Asked just before the write. */
  readonly confirm?: (edit: PlannedEdit) => boolean | Promise<boolean>;
}

export interface PlannedEdit extends Pick<Store, 'source' | 'workspace' | 'backend'> {
  readonly lineage: string;
  /** The serial that the edited state is given. */
  readonly serial: string;
  /** Empty if the state already holds these values. */
  readonly changes: readonly StateChange[];
  /** The errors and warnings that the edit brings, and those that the edited instances still have. */
  readonly findings: readonly Finding[];
}

export interface EditResult extends PlannedEdit {
  readonly written: boolean;
  /** Only after a write. */
  readonly backup?: string;
}

/** Changes stored values. Throws a DoctorError, with nothing written, if the edit is refused. */
export async function edit(options: EditOptions): Promise<EditResult> {
  refuseStandardInput(options.target);
  const address = parseAddress(options.address);
  if (address.kind === 'module') throw new DoctorError(`${address.text} is a module. Name one resource or instance.`);
  const edits = (options.changes ?? []).map(parseChange);
  const { editText } = options;
  if (edits.length === 0 && !editText) throw new DoctorError('there is nothing to edit. Pass `changes` or `editText`.');
  return withOneState(options, async (target) => {
    const { config } = await loadPolicy(
      { config: options.config, baseline: false },
      ['.', target.root.folder],
      new Repositories(),
    );
    const examiner = await openExaminer(options, config?.rules ?? [], await openDepths(options, accessOf(options).env));
    const rewrite = async (instances: Instance[]): Promise<Rewrite[]> =>
      editText && edits.length === 0 ? [await editByHand(instances, editText)] : rewritesFor(instances, edits);
    return editTarget(target, address, rewrite, examiner, options).finally(examiner.close);
  });
}

async function editTarget(
  target: Target,
  address: Address,
  rewrite: (instances: Instance[]) => Promise<Rewrite[]>,
  examiner: Examiner,
  options: EditOptions,
): Promise<EditResult> {
  const { store, root } = target;
  const { source, workspace, backend } = store;
  const bytes = await store.read();
  if (!bytes) throw new DoctorError(`${source} has no state yet, so there is nothing to edit.`);
  const destination = options.dryRun ? undefined : await destinationFor(store, root.folder);
  const begunBackup = destination && !options.confirm ? beginBackupOfLargeFile(destination, bytes) : undefined;
  try {
    const before = examiner.parse(bytes, source);
    const instances = instancesToEdit(before, source, address, options.deposed);
    const rewrites = await rewrite(instances);
    const after = parseState(rewriteState(before, rewrites, nextSerial(before.serial)), 'the edited state', before);
    const changes = compareStates(before, after);
    const identity = { source, workspace, backend, lineage: before.lineage, changes };
    if (changes.length === 0) return { ...identity, serial: String(before.serial), findings: [], written: false };

    const { findings, objections } = await judgeEdit(examiner, target, instances, before, after);
    if (objections.length > 0 && !options.force) {
      const next = 'Pass --force to write it all the same.';
      throw new DoctorError([`the edit is refused, and ${source} was not written.`, ...objections, next].join('\n'));
    }
    const planned = { ...identity, serial: String(after.serial), findings };
    if (!destination || (await options.confirm?.(planned)) === false) return { ...planned, written: false };
    const { backup, serial } = await commit(destination, { before: asStored(before), after, begunBackup }, options);
    return { ...planned, written: true, backup, serial };
  } finally {
    begunBackup?.abandon();
  }
}

function instancesToEdit(state: State, source: string, address: Address, deposed: string | undefined): Instance[] {
  if (!isPatchable(state)) {
    throw new DoctorError(
      `${source} has a repeated field or a broken serial, so it is not edited. Run \`tfdoctor check\`.`,
    );
  }
  const objects = instancesAt(state, address);
  const instances = objects.filter((instance) => instance.deposed === deposed);
  if (instances.length > 0) return instances;
  // A wrong key or module is the usual mistake, so list the instances that have this type and name.
  const alike = state.resources.filter(({ type, name }) => `${address.text}[`.includes(`${type}.${name}[`));
  const held = objects.length > 0 ? objects : instancesOf({ resources: alike });
  const hint = objects.length > 0 ? ' --deposed KEY names a deposed object.' : '';
  const others = held.length > 0 ? ` It holds ${listOf(held.map(objectName))}.${hint}` : '';
  throw new DoctorError(`${source} does not hold ${objectName({ address: address.text, deposed })}.${others}`);
}

async function editByHand(instances: Instance[], editText: NonNullable<EditOptions['editText']>): Promise<Rewrite> {
  const [instance] = instances;
  if (!instance || instances.length > 1) {
    throw new DoctorError(
      `the editor takes one instance. Name one of ${listOf(instances.map(objectName))}, or use --set.`,
    );
  }
  let text = await editText(textFor(instance));
  while (text !== undefined) {
    try {
      return rewriteFromText(instance, text);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      const next = await editText(text, error.message);
      if (next === undefined || next === text) throw new DoctorError(`${error.message} Nothing was written.`);
      text = next;
    }
  }
  return { target: instance, edits: [] };
}
