import { expect, test } from 'vitest';
import { typeAfterMoves } from '../../src/evidence/configuration/moves';

const moves = [{ from: 'module.app.old_thing.a', to: 'module.app.new_thing.a' }];
const resourceIn = (module) => ({ module, type: 'old_thing', localAddress: 'old_thing.a' });

test.each([
  ['module.app["eu"]', 'new_thing'],
  ['', 'old_thing'],
  ['not a module', 'old_thing'],
])('a resource in "%s" is a %s after the moves', (module, type) => {
  expect(typeAfterMoves(resourceIn(module), moves)).toBe(type);
});
