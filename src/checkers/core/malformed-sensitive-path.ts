import { misfitOf } from '../../state/cty';
import { encodeJson } from '../../state/edits';
import { stepFor } from '../../state/sensitive-paths';
import { isObject, type Json, valueAt } from '../../support/json';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

export const malformedSensitivePath = coreRule({
  id: 'core/malformed-sensitive-path',
  title: 'A path in sensitive_attributes is malformed',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file.',
  advice: 'Write each path as a list of get_attr and index steps. Removing it can expose a secret in plan output.',
  signatures: [['Unsupported path step'], ['Error unmarshaling path step']],
  evidence: REFUSED_ON_LOADING,
  create({ report }) {
    let lastValid: Json | undefined;
    return {
      instance(subject) {
        const paths = subject.sensitiveSteps;
        if (paths === undefined || paths === lastValid) return;
        if (Array.isArray(paths) && paths.every(isPath)) {
          lastValid = paths;
          return;
        }
        const mended = Array.isArray(paths) ? paths.map((path) => (isPath(path) ? path : mend(path))) : undefined;
        const path = ['sensitive_attributes'];
        const patch = {
          safety: 'unsafe',
          summary: 'rewrite the paths in the form that Terraform reads',
          risk: 'If a path was meant otherwise, the value that it hid can show in plan output.',
          edits: [{ op: 'set', path, json: encodeJson(mended ?? null) }],
        } as const;
        report({ subject, path, patch: mended?.every(isPath) ? patch : undefined });
      },
    };
  },
});

const isPath = (path: Json): boolean => path === null || (Array.isArray(path) && path.every(isStep));

function isStep(step: Json): boolean {
  const [type, value] = [valueAt(step, 'type'), valueAt(step, 'value')];
  if (type === 'get_attr') return typeof value === 'string' || value === null;
  return type === 'index' && isObject(value) && misfitOf(value, 'dynamic') === undefined;
}

/** Reads the shorthands that people write: a bare name, a list of names, or a step with a bare key. */
function mend(path: Json): Json {
  const steps = typeof path === 'string' && /^\w+$/.test(path) ? [path] : path;
  if (!Array.isArray(steps)) return path;
  return steps.map((step) => {
    const key = isObject(step) ? step.value : step;
    const isKey = typeof key === 'string' || typeof key === 'number';
    return isKey && !isStep(step) ? stepFor(key, valueAt(step, 'type') === 'index') : step;
  });
}
