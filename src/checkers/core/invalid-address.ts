import { isName, unkeyedModule } from '../../terraform/traversal';
import { coreRule, LOADER } from './core-rule';

export const invalidAddress = coreRule({
  id: 'core/invalid-address',
  title: 'A resource has no usable address',
  effect: 'error',
  message: 'Terraform cannot load a malformed module path, and cannot plan a resource without a type.',
  advice: 'Correct the field so that the address matches the configuration.',
  signatures: [
    ['Failed to load state: Invalid module instance address'],
    ['no schema available for .', 'while reading state'],
  ],
  evidence: {
    basis: 'reproduced',
    note: 'Each case was planned with Terraform 1.15.5 and OpenTofu 1.11.5.',
    links: [LOADER],
  },
  create({ report }) {
    let lastValidModule = '';
    return {
      resource(subject) {
        if (subject.module === lastValidModule || unkeyedModule(subject.module) !== undefined)
          lastValidModule = subject.module;
        else report({ subject, path: ['module'], detail: 'is not a module path' });
        if (!subject.type) report({ subject, path: ['type'], detail: 'is missing' });
        if (isName(subject.name)) return;
        const message = 'No configuration can declare this name, so the next apply destroys the resource.';
        report({ subject, path: ['name'], effect: 'loss', message });
      },
    };
  },
});
