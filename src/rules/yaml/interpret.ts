import { lockedEntry } from '../../evidence/provider-versions';
import { toList } from '../../support/collections';
import { OPENTOFU_REGISTRY } from '../../terraform/provider-address';
import { standingOf } from '../ranges';
import type { Rule } from '../rule';
import { compileConditions, type Matcher } from './conditions';
import type { RuleDocument } from './document';
import { compilePatch } from './patches';
import type { PatternCompiler } from './patterns';

/** Turns a checked document into a rule. Nothing is compiled until the rule meets an instance of its type. */
export function interpretRule(document: RuleDocument, patterns: PatternCompiler): Rule {
  const { provider, terraformOnly, certainty, when = [], patch, evidence, ...info } = document;
  let matcher: Matcher | undefined;
  let patcher: ReturnType<typeof compilePatch> | undefined;
  return {
    ...info,
    kind: 'provider',
    providers: toList(provider),
    evidence: { links: [], ...evidence },
    create({ report, version, provider: inUse, evidence: { lockFile } }) {
      // The lock file says which program will run. The state says only which one ran last.
      if (terraformOnly && inUse && (lockedEntry(lockFile, inUse)?.provider ?? inUse).host === OPENTOFU_REGISTRY)
        return {};
      // A fault that would be only a note at a later version is not reported yet.
      if (certainty === 'possible' && standingOf(version, info.versions ?? [{}]) === 'before') return {};
      const mayPatch = patch && standingOf(version, patch.versions ?? info.versions ?? []) === 'affected';
      return {
        instance(subject) {
          matcher ??= compileConditions(when, patterns);
          const path = matcher(subject);
          if (!path) return;
          if (mayPatch) patcher ??= compilePatch(patch, patterns);
          report({ subject, path, certainty, patch: mayPatch ? patcher?.(subject) : undefined });
        },
      };
    },
  };
}
