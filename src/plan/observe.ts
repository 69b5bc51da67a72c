// Notes what providers answer during one plan, and puts that together with what Terraform reports.
import { stepsOf } from '../provider/messages';
import type { AttributePath, Diagnostic } from '../provider/protocol';
import { type Value, valueToJson } from '../provider/values';
import { safeTitle } from '../replay/redact';
import type { State } from '../state/model';
import { groupBy } from '../support/collections';
import { parsePanic } from '../support/go-panic';
import type { Provider } from '../terraform/provider-address';
import type { ChangedAttributes } from './attributes';
import { type Change, type Failure, isRemark, type PlanOutcome, type Skipped, withoutKeys } from './outcome';
import { ownFailure } from './own-diagnostics';
import type { Places } from './places';
import { CallFailed } from './proxy/crashes';
import { Marks } from './proxy/marks';
import type { PlannedChange, PlanRun } from './proxy/run-plan';

const MOST_FRAMES = 3;
const ACTIONS: Record<string, Change['action'] | undefined> = {
  create: 'create',
  update: 'update',
  replace: 'replace',
  delete: 'destroy',
};

type Unplaced<T> = Omit<T, 'address'> & { readonly address?: string };

type Note =
  | { readonly failure: Unplaced<Failure> }
  | { readonly change: ChangedAttributes & { readonly provider: Provider } }
  | { readonly hidden: Unplaced<Change> }
  | { readonly skipped: Unplaced<Skipped> };

/** What a provider said or how it died, in words that are safe to print. `sent` is an object that holds all it was sent. */
export function describeFailure(cause: Diagnostic | CallFailed, sent: Value): Omit<Failure, 'address'> {
  const safe = (text: string): string =>
    safeTitle(text.replace('Read-Only', 'Read Only'), {
      type: '',
      version: 0,
      stored: { json: Buffer.from(valueToJson(sent)) },
    });
  if (!(cause instanceof CallFailed)) {
    // The key of a map is the user's own text.
    const firstKey = cause.path?.steps.findIndex(({ kind }) => kind === 'key') ?? -1;
    const path = stepsOf(cause.path).slice(0, firstKey < 0 ? undefined : firstKey);
    return { kind: 'error', path, title: safe(cause.summary), output: `${cause.summary}: ${cause.detail}` };
  }
  const { kind, output } = cause;
  if (kind === 'hang') return { kind, path: [], title: 'nothing, within the time limit', output };
  if (kind !== 'panic') return { kind: 'error', path: [], title: safe(output), output };
  const panic = parsePanic(output);
  const title = panic ? (panic.kind ?? safe(panic.message)) : 'nothing, and ends';
  return { kind, path: [], title, frames: panic?.frames.slice(0, MOST_FRAMES), output };
}

const pathTo = (name: string | undefined): AttributePath | null =>
  name === undefined ? null : ({ steps: [{ kind: 'name', name }] } as unknown as AttributePath);

/** Each method returns a diagnostic to put into the reply. Terraform adds the address and the line to it. */
export class Observer {
  private readonly marks = new Marks<Note>();
  private readonly placed: Change[] = [];

  /** With `endsPlan`, Terraform is given an error, and skips whatever depends on the instance. */
  failure(failure: Unplaced<Failure>, path: AttributePath | null = null): Diagnostic {
    return failure.endsPlan ? this.marks.error({ failure }, path) : this.marks.warning({ failure }, path);
  }

  /** Terraform decides whether it is an update, a replacement or nothing. */
  change(provider: Provider, changed: ChangedAttributes): Diagnostic {
    return this.marks.warning(
      { change: { ...changed, provider } },
      pathTo(changed.forcing[0] ?? changed.attributes[0]),
    );
  }

  /** A change that Terraform is not told of. Terraform is slow over a diagnostic, so none is made if the address is known. */
  hiddenChange(hidden: Unplaced<Change>): Diagnostic[] {
    if (hidden.address === undefined) return [this.marks.warning({ hidden }, pathTo(hidden.forcing[0]))];
    this.placed.push({ ...hidden, address: hidden.address });
    return [];
  }

  skipped(skipped: Unplaced<Skipped>, endsPlan = false): Diagnostic {
    return endsPlan ? this.marks.error({ skipped }) : this.marks.warning({ skipped });
  }

  /** The diagnostics of a run that are Terraform's own. */
  ownDiagnostics({ diagnostics }: Pick<PlanRun, 'diagnostics'>): PlanRun['diagnostics'] {
    return this.marks.resolve(diagnostics).others;
  }

  outcome(run: PlanRun, state: State, places: Places): PlanOutcome {
    const { marked, others } = this.marks.resolve(run.diagnostics);
    const stored = new Set(state.resources.flatMap(({ instances }) => instances.map(({ address }) => address)));
    const failures = others.flatMap((other) => ownFailure(other, places, (address) => stored.has(address)) ?? []);
    if (!run.isOk && !run.diagnostics.some(({ severity }) => severity === 'error')) {
      const title = run.complaint.includes('CRASH') ? 'the CLI itself crashed' : 'the CLI ended without a diagnostic';
      failures.push({ kind: 'error', address: '', path: [], title, output: run.complaint, endsPlan: true });
    }
    const hidden = [...this.placed];
    const skipped: Skipped[] = [];
    const seen = new Map<string, Omit<Change, 'action'>>();
    for (const { note, address = '', range } of marked) {
      const { location, detail } = places.placeOf(range);
      if ('failure' in note) failures.push({ address, location, detail, ...note.failure });
      else if ('skipped' in note) skipped.push({ ...note.skipped, address });
      else if ('hidden' in note) hidden.push({ ...note.hidden, address, location });
      else seen.set(address, { ...note.change, address, location });
    }
    const changes = withoutDeposed(run.changes, state).flatMap(({ address, action: name, reason }): Change[] => {
      const action = ACTIONS[name];
      // No provider saw this change. An update may then be only of what is marked sensitive.
      const isKnockOn = action === 'replace' || action === 'destroy' || /(^|\.)terraform_data\./.test(address);
      const unseen = { address, attributes: [], forcing: [], isKnockOn };
      if (action === 'destroy') return [{ ...unseen, action }];
      const change = seen.get(address) ?? unseen;
      seen.delete(address);
      return action ? [{ ...change, action, ...(reason === 'replace_triggered_by' && { isKnockOn: true }) }] : [];
    });
    // Terraform lists no change where `prevent_destroy` forbids it.
    const isForbidden = (address: string): boolean =>
      failures.some((failure) => failure.endsPlan && withoutKeys(failure.address) === withoutKeys(address));
    for (const change of seen.values()) {
      if (change.forcing.length > 0 && isForbidden(change.address)) changes.push({ ...change, action: 'replace' });
    }
    const failed = new Set(
      [...failures.filter((failure) => !isRemark(failure)), ...skipped].map(({ address }) => address),
    );
    const planned = [...run.refreshed].filter((address) => !failed.has(address) && !failed.has(withoutKeys(address)));
    return { changes: [...changes, ...hidden], failures: withoutRepeats(failures), skipped, planned: new Set(planned) };
  }
}

/** Terraform lists the deletion of a deposed object under the address of the current one, and gives no reason for it. */
function withoutDeposed(changes: readonly PlannedChange[], { resources }: State): PlannedChange[] {
  const deposed = resources.flatMap(({ instances }) => instances.filter(({ deposed }) => deposed));
  const unseen = groupBy(deposed, ({ address }) => address);
  return changes.filter(
    ({ address, previousAddress = address, action, reason }) =>
      action !== 'delete' || reason || !unseen.get(previousAddress)?.pop(),
  );
}

/** Terraform validates a block once by itself, and again for each instance. An invalid block then fails to plan, too. */
export function withoutRepeats(failures: readonly Failure[]): Failure[] {
  const invalid = new Set(failures.filter(({ kind }) => kind === 'invalid').map(({ address }) => withoutKeys(address)));
  const distinct = new Map<string, Failure>();
  for (const failure of failures) {
    const { kind, address, path, location, detail } = failure;
    const isOfBlock = kind === 'invalid' || isRemark(failure);
    if (!isOfBlock && address && invalid.has(withoutKeys(address))) continue;
    const key = JSON.stringify([kind, isOfBlock ? withoutKeys(address) : address, path, location?.line, detail]);
    if (!distinct.has(key)) distinct.set(key, failure);
  }
  // A diagnostic whose address Terraform dropped says nothing that a placed one of the same words does not.
  const placed = new Set(failures.filter(({ address }) => address).map(({ output }) => output));
  return [...distinct.values()].filter(({ address, output }) => address || !placed.has(output));
}
