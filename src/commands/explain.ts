import { Catalogue } from '../checkers/catalogue';
import type { Finding } from '../diagnose/report';
import { cleanLog } from '../explain/clean-log';
import type { ExplainedMatch, Explanation, LogSummary } from '../explain/explanation';
import { factsOf, type LogFacts } from '../explain/log-facts';
import { type LogMatch, matchRules } from '../explain/match';
import { nextCommands } from '../explain/next-steps';
import { problemsOf } from '../explain/problems';
import { configuredRuleFolders } from '../policy/policy';
import { describeRange, firstAffected, rangesFor } from '../rules/ranges';
import { unique } from '../support/collections';
import { DoctorError } from '../support/errors';
import { sentences } from '../support/words';
import { check } from './check';
import type { CheckOptions } from './options';

export interface ExplainOptions
  extends Pick<
    CheckOptions,
    | 'rules'
    | 'config'
    | 'var'
    | 'varFile'
    | 'root'
    | 'plan'
    | 'inventories'
    | 'workspace'
    | 'binary'
    | 'init'
    | 'backendConfig'
    | 'env'
    | 'input'
  > {
  /** The log's text. */
  readonly log: string;
  /** A state file or a root module's directory in which to look for the guilty instances. */
  readonly state?: string;
}

export async function explain(options: ExplainOptions): Promise<Explanation> {
  const facts = factsOf(cleanLog(options.log));
  const errors = new Set<string>();
  const matches: ExplainedMatch[] = [];
  let input: Promise<Buffer> | undefined;
  const rules = [...(await configuredRuleFolders(options.config)), ...(options.rules ?? [])];
  const once = { ...options, rules, input: options.input && (() => (input ??= options.input?.() as Promise<Buffer>)) };
  const matched = matchRules(await (await Catalogue.open(rules)).all(), facts);
  for (const match of matched) {
    const found = await findingsOf(match, once).catch((error: Error) => {
      if (!(error instanceof DoctorError)) throw error;
      errors.add(error.message);
      return undefined;
    });
    matches.push(describeMatch(match, found));
  }
  // Where rules share a signature, the state tells which it is.
  if (options.state) matches.sort((a, b) => Number(b.addresses.length > 0) - Number(a.addresses.length > 0));
  const commands = nextCommands(facts, options.state);
  const problems = problemsOf(facts, matched, commands);
  const command = problems[0]?.phase === 'upgrade' ? commands.replay : commands.plan;
  return { problems, matches, log: summaryOf(facts, command), ...(errors.size > 0 && { errors: [...errors] }) };
}

async function findingsOf(
  { rule, provider, version, isInRange }: LogMatch,
  options: ExplainOptions,
): Promise<Finding[] | undefined> {
  if (!options.state) return undefined;
  // The lock file may have moved on since the crash, so the state is judged at a version that has the fault.
  const range = rangesFor(rule.versions, provider)?.[0];
  const judged = (isInRange ? version?.text : undefined) ?? (range ? firstAffected(range) : '0.0.1');
  const providers = unique(rule.providers.map((source) => `${source.split('/').at(-1)}@${judged}`));
  const terraformVersion = !provider && range ? judged : undefined;
  const [target] = (
    await check({ ...options, targets: [options.state], providers, terraformVersion, brief: true, config: false })
  ).targets;
  if (target?.error) throw new DoctorError(target.error);
  return target?.findings.filter((finding) => finding.rule === rule.id);
}

function describeMatch(
  { rule, provider, version, isInRange, addresses }: LogMatch,
  found: Finding[] | undefined,
): ExplainedMatch {
  const ranges = rangesFor(rule.versions, provider) ?? [];
  const release = ranges.at(-1)?.recommended ?? ranges.at(-1)?.fixed;
  const patch = found?.find(({ fix }) => fix)?.fix;
  const name = provider ?? 'Terraform';
  return {
    rule: rule.id,
    title: rule.title,
    provider: provider ?? null,
    version: version?.text ?? null,
    message: sentences(
      rule.message,
      ranges.length > 0 && `Affects ${name} ${ranges.map(describeRange).join(' and ')}.`,
      !isInRange &&
        `The log is of ${version?.text}, which is not known to have this fault, so the cause may be another.`,
    ),
    advice: sentences(
      isInRange && release && `Upgrade to ${release} or later, which needs no patch.`,
      rule.advice,
      patch?.summary && `\`tfdoctor fix\` has a patch (${patch.safety}): ${patch.summary}.`,
    ),
    link: rule.evidence.links[0],
    addresses: unique([...addresses, ...(found ?? []).map(({ address }) => address).filter(Boolean)]),
  };
}

function summaryOf({ crashed, providers, crashes, errors, interrupted }: LogFacts, command: string): LogSummary {
  const panic = crashes[0]?.panic;
  return {
    crashed: crashed.map((provider) => ({ provider, version: providers.get(provider)?.text ?? null })),
    panic: panic ? { kind: panic.kind ?? null, frames: panic.frames.slice(0, 3) } : null,
    errors: errors.length,
    addresses: unique(errors.flatMap(({ address }) => address ?? [])),
    bystanders: interrupted.filter(({ type }) => type).length,
    command,
  };
}
