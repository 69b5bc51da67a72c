import type { Instance } from '../../state/model';
import { toList } from '../../support/collections';
import { isEmpty, isObject, type Json, type Path } from '../../support/json';
import type { Condition, Kind, ValueTests } from './document';
import type { PatternCompiler } from './patterns';
import { compileSelector, fillTemplate } from './selectors';

/**
 * Returns undefined if the condition fails. Otherwise it returns the path of the attribute that matched, which may be
 * empty.
 */
export type Matcher = (instance: Instance) => Path | undefined;

type ValueTest = (value: Json | undefined, instance: Instance) => boolean;

const MET: Path = [];

export function compileConditions(conditions: readonly Condition[], patterns: PatternCompiler): Matcher {
  // Test the schema version first, because testing an attribute means parsing it.
  const cheapFirst = conditions.toSorted((a, b) => Number('schemaVersion' in b) - Number('schemaVersion' in a));
  const matchers = cheapFirst.flatMap((condition) => compileParts(condition, patterns));
  return (instance) => {
    let blamed = MET;
    for (const matcher of matchers) {
      const path = matcher(instance);
      if (!path) return undefined;
      if (blamed.length === 0) blamed = path;
    }
    return blamed;
  };
}

function compileParts(condition: Condition, patterns: PatternCompiler): Matcher[] {
  const { schemaVersion, all, any, not, attribute, field } = condition;
  const parts: Matcher[] = [];
  if (typeof schemaVersion === 'number') parts.push((instance) => metIf(instance.schemaVersion === schemaVersion));
  else if (schemaVersion) {
    const { above = -1, below = Number.POSITIVE_INFINITY } = schemaVersion;
    parts.push((instance) => metIf(instance.schemaVersion > above && instance.schemaVersion < below));
  }
  if (all) parts.push(compileConditions(all, patterns));
  if (any) {
    const options = any.map((option) => compileConditions([option], patterns));
    parts.push((instance) => options.reduce<Path | undefined>((path, option) => path ?? option(instance), undefined));
  }
  if (not) {
    const negated = compileConditions([not], patterns);
    // Flat attributes are never examined, so a negated test must not pass on them.
    parts.push((instance) => metIf(instance.hasAttributes && !negated(instance)));
  }
  if (attribute || field) {
    const select = attribute ? compileSelector(attribute) : compileSelector(field as string, 'field');
    const test = compileTests(condition, patterns);
    const matcher: Matcher = (instance) => select(instance).find(({ value }) => test(value, instance))?.path;
    // Rules about identities run on every instance, so skip those without an identity early.
    const needsIdentity = field?.startsWith('identity') && (field.includes('.') || !asksAbsence(condition));
    parts.push(needsIdentity ? (instance) => (instance.hasIdentity ? matcher(instance) : undefined) : matcher);
  }
  return parts;
}

const asksAbsence = ({ is }: ValueTests): boolean => toList(is).includes('absent');

const metIf = (holds: boolean): Path | undefined => (holds ? MET : undefined);

export function compileTests(tests: ValueTests, patterns: PatternCompiler): ValueTest {
  const { is, isNot, equals, matches, notMatches, longerThan, differsFrom } = tests;
  const all: ValueTest[] = [];
  const onString = (test: (text: string, instance: Instance) => boolean): number =>
    all.push((value, instance) => typeof value === 'string' && test(value, instance));
  if (is !== undefined) all.push((value) => toList(is).some((kind) => isKind(value, kind)));
  if (isNot !== undefined) all.push((value) => !toList(isNot).some((kind) => isKind(value, kind)));
  if (equals !== undefined) all.push((value) => JSON.stringify(value) === JSON.stringify(equals));
  if (matches !== undefined) {
    const pattern = patterns(matches);
    onString((text) => pattern(text) !== undefined);
  }
  if (notMatches !== undefined) {
    const pattern = patterns(notMatches);
    onString((text) => pattern(text) === undefined);
  }
  if (longerThan !== undefined) onString((text) => Buffer.byteLength(text) > longerThan);
  if (differsFrom !== undefined) {
    all.push((value, instance) => {
      const other = fillTemplate(differsFrom, instance);
      return other !== undefined && value !== undefined && typeof value !== 'object' && String(value) !== other;
    });
  }
  return (value, instance) => all.every((test) => test(value, instance));
}

function isKind(value: Json | undefined, kind: Kind): boolean {
  switch (kind) {
    case 'absent':
      return value === undefined;
    case 'null':
    case null:
      return value === null;
    case 'list':
      return Array.isArray(value);
    case 'object':
      return isObject(value);
    case 'empty':
      return isEmpty(value);
    case 'all-null':
      return isObject(value) && !isEmpty(value) && Object.values(value).every((member) => member === null);
    default:
      return typeof value === kind;
  }
}
