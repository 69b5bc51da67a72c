// Passes every call of a plan on to the real providers, and notes what fails and what changes.
import { ERROR, METHODS, type Method, type Replies } from '../../provider/messages';
import type { Diagnostic } from '../../provider/protocol';
import type { Value } from '../../provider/values';
import type { State } from '../../state/model';
import type { Provider } from '../../terraform/provider-address';
import { changedAttributes } from '../attributes';
import { describeFailure, Observer, withoutRepeats } from '../observe';
import type { Failure, PlanOutcome } from '../outcome';
import { type Places, providerAddress } from '../places';
import { CallFailed } from '../proxy/crashes';
import { Marks } from '../proxy/marks';
import type { Answers, Call } from '../proxy/proxy';
import type { PlanRun } from '../proxy/run-plan';
import { type AnyCall, isOfProviderBlock, objectIn, priorObject, schemaOf, standInFor } from './calls';
import { subjectFinder } from './subjects';

const RESTART_REMEDY = 'Cure the crashes that were found and run again. --max-restarts allows more restarts.';

type Reply = Partial<Replies[Method]>;

/** A convicted call. It holds credentials and stored values, so it stays in memory. */
export interface Crash {
  readonly failure: Failure;
  readonly call: AnyCall;
}

interface Note {
  readonly failure: Omit<Failure, 'address'>;
  readonly call: AnyCall;
}

export class Watcher {
  /** False if Terraform never got as far as the plan itself. */
  hasConfigured = false;
  private readonly observer = new Observer();
  private readonly marks = new Marks<Note>();
  /** What a provider may quote, whichever call it answers. */
  private readonly secrets: Value[];

  constructor(secrets: readonly string[]) {
    this.secrets = [...secrets];
  }

  answersFor(provider: Provider): Answers {
    return Object.fromEntries(METHODS.map((method) => [method, (call: AnyCall) => this.answer(call, provider)]));
  }

  /** For a crash that no call was convicted of. */
  unattributed(crash: CallFailed, provider: Provider): Failure {
    const detail =
      'No instance is known to cause it. It came after a reply, did not happen again, or could not be tried again.';
    return { ...describeFailure(crash, [this.secrets]), address: '', provider, detail };
  }

  outcome(run: PlanRun, state: State, places: Places): { outcome: PlanOutcome; crashes: Crash[] } {
    const { marked, others } = this.marks.resolve(run.diagnostics);
    const whose = subjectFinder(run, state);
    // In a `check` block, Terraform turns the error of a data source into a warning, and the plan passes.
    const failed = marked.filter(({ note, severity }) => note.failure.kind !== 'error' || severity !== 'warning');
    const placed = failed.map(({ note: { failure, call }, address, range }): Crash => {
      const place = places.placeOf(range);
      if (isOfProviderBlock(call)) {
        return { call, failure: { ...failure, ...place, address: providerAddress(failure.provider as Provider) } };
      }
      return { call, failure: { ...failure, ...place, ...whose(call, address) } };
    });
    // After a stand-in reply, the later calls for that instance are not what a real plan would send.
    const first = new Map<string, Crash>();
    for (const crash of placed.filter(({ failure }) => failure.kind === 'panic' || failure.kind === 'hang')) {
      const { address, detail, frames } = crash.failure;
      const key = JSON.stringify([address, detail, address ? null : frames]);
      if (!first.has(key)) first.set(key, crash);
    }
    const crashes = [...first.values()].sort((a, b) =>
      a.failure.address.localeCompare(b.failure.address, 'en', { numeric: true }),
    );
    const crashed = new Set(crashes.map(({ failure }) => failure.address).filter(Boolean));
    const errors = placed
      .map(({ failure }) => failure)
      .filter(({ kind, address }) => (kind === 'error' || kind === 'invalid') && !crashed.has(address));
    // Terraform adds an error of its own when a provider that has no block cannot be configured.
    const hasProviderFailed = placed.some(({ call }) => isOfProviderBlock(call));
    const diagnostics = others.filter(
      ({ summary }) => !hasProviderFailed || summary !== 'Invalid provider configuration',
    );
    // Our own marks may be all that the plan failed on.
    const isOk = run.isOk || placed.some(({ failure }) => failure.endsPlan);
    const observed = this.observer.outcome({ ...run, diagnostics, isOk }, state, places);
    const failures = [...crashes.map(({ failure }) => failure), ...withoutRepeats([...errors, ...observed.failures])];
    const changes = observed.changes.filter(({ address, action }) => action === 'destroy' || !crashed.has(address));
    const skipped = observed.skipped?.filter(({ address }) => !crashed.has(address));
    return { outcome: { ...observed, failures, changes, skipped }, crashes };
  }

  private async answer(call: AnyCall, provider: Provider): Promise<Reply> {
    if (call.method === 'ConfigureProvider') this.hasConfigured = true;
    if (call.method === 'ValidateProviderConfig') this.secrets.push(objectIn(call, call.request.config) ?? null);
    let reply: Replies[Method];
    try {
      reply = await call.forward();
    } catch (error) {
      if (!(error instanceof CallFailed) || error.kind === 'refused') throw error;
      return this.inPlaceOfReply(call, error, provider);
    }
    if (reply.diagnostics.some(({ severity }) => severity === ERROR)) {
      const diagnostics = reply.diagnostics.map((one) =>
        one.severity === ERROR ? this.markError(call, one, provider) : one,
      );
      return { ...reply, diagnostics };
    }
    const mark = call.method === 'PlanResourceChange' && this.markChange(call, reply as never, provider);
    return mark ? { ...reply, diagnostics: [...reply.diagnostics, mark] } : reply;
  }

  private inPlaceOfReply(call: AnyCall, cause: CallFailed, provider: Provider): Reply {
    const standIn = standInFor(call);
    const endsPlan = !standIn;
    const note = { call, failure: { ...describeFailure(cause, this.sentWith(call)), provider, endsPlan } };
    const mark =
      cause.kind === 'abandoned'
        ? this.observer.skipped({ reason: cause.output, remedy: RESTART_REMEDY }, endsPlan)
        : this.marks[endsPlan ? 'error' : 'warning'](note);
    if (call.method === 'CallFunction') return { error: { text: 'the provider crashed' } };
    return { ...standIn, diagnostics: [mark] };
  }

  private markError(call: AnyCall, error: Diagnostic, provider: Provider): Diagnostic {
    const kind = call.method.startsWith('Validate') ? 'invalid' : 'error';
    const failure = { ...describeFailure(error, this.sentWith(call)), kind, provider, endsPlan: true } as const;
    return this.marks.error({ call, failure }, error.path);
  }

  private markChange(call: Call<'PlanResourceChange'>, reply: Replies['PlanResourceChange'], provider: Provider) {
    const { request } = call;
    // Most instances do not change, and decoding them all would slow a large plan down.
    if (request.prior && reply.planned && Buffer.compare(request.prior.msgpack, reply.planned.msgpack) === 0) return;
    const [prior, planned, config] = [request.prior, reply.planned, request.config].map((wire) => objectIn(call, wire));
    const members = schemaOf(call)?.members;
    if (!members || !prior || !planned || !config) return;
    const changed = changedAttributes(members, { prior, planned, config }, reply.requiresReplace);
    return changed && this.observer.change(provider, changed);
  }

  /** The names of the attributes are harmless, so they stay at the top level. */
  private sentWith(call: AnyCall): Value {
    const { request } = call;
    const [prior, config] = [priorObject(call), 'config' in request ? objectIn(call, request.config) : undefined];
    const raw = 'stored' in request ? JSON.stringify([String(request.stored.json), request.stored.flat]) : null;
    return { ...config, ...prior, '': [config ?? null, raw, 'id' in request ? request.id : null, this.secrets] };
  }
}
