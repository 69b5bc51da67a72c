// npm run docs: writes docs/rules.md from the rules.
import { writeFileSync } from 'node:fs';
import { Catalogue } from '../src/checkers/catalogue';
import { renderRuleReference } from '../src/report/rule-reference';

Catalogue.open()
  .then((catalogue) => catalogue.all())
  .then((rules) => writeFileSync('docs/rules.md', renderRuleReference(rules)));
