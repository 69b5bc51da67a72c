import { isCtyType, misfitOf } from '../../state/cty';
import { parseSpan } from '../../state/json-spans';
import { isObject, valueAt } from '../../support/json';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

export const invalidOutput = coreRule({
  id: 'core/invalid-output',
  title: "An output's value does not fit its type",
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file.',
  advice: 'Correct the output, or remove it: the next apply computes it again.',
  signatures: [['Invalid output value type in state'], ['Invalid output value saved in state']],
  evidence: REFUSED_ON_LOADING,
  create: ({ state, report }) => ({
    end() {
      const span = state.spans.get('outputs');
      const outputs = span && parseSpan(state.bytes, span);
      for (const [name, output] of Object.entries(isObject(outputs) ? outputs : {})) {
        const type = valueAt(output, 'type');
        if (isCtyType(type) && !misfitOf(valueAt(output, 'value'), type)) continue;
        const path = ['outputs', name];
        const risk = 'Its value is forgotten, and readers of this state miss it until the next apply.';
        report({
          path,
          detail: isCtyType(type) ? 'its value is missing or of another type' : 'its type is missing or malformed',
          patch: { safety: 'unsafe', summary: 'remove the output', risk, edits: [{ op: 'remove', path }] },
        });
      }
    },
  }),
});
