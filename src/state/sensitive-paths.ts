// Keeps `sensitive_attributes` pointing at the same values when an edit removes or moves some.
import { type Json, listAt, type Path, startsWith } from '../support/json';
import type { PathEdit } from './edits';
import { pathOfSteps } from './model';

export const stepFor = (key: string | number, inMap = false): Json =>
  typeof key === 'string' && !inMap
    ? { type: 'get_attr', value: key }
    : { type: 'index', value: { value: key, type: typeof key } };

/** The stored paths as they must be after `edit`. */
export function followEdit(stored: Json[], edit: PathEdit): Json[] {
  if (edit.path[0] !== 'attributes' || (edit.op !== 'remove' && edit.op !== 'move')) return stored;
  const changed = edit.path.slice(1);
  return stored.flatMap((steps): Json[] => {
    const path = pathOfSteps(steps);
    if (edit.op === 'remove') return startsWith(path, changed) ? [] : [afterRemoval(listAt(steps), path, changed)];
    const destination = edit.to.slice(1);
    const moved = [...destination.map((key) => stepFor(key)), ...listAt(steps).slice(changed.length)];
    if (startsWith(path, changed)) return [moved];
    // A value that leaves a sensitive one takes the mark with it.
    return startsWith(changed, path) && !startsWith(destination, path) ? [steps, moved] : [steps];
  });
}

function afterRemoval(steps: Json[], path: Path, removed: Path): Json[] {
  const depth = removed.length - 1;
  const [gone, index] = [removed[depth], path[depth]];
  const shifts = typeof gone === 'number' && typeof index === 'number' && index > gone;
  return shifts && startsWith(path, removed.slice(0, depth)) ? steps.with(depth, stepFor(index - 1)) : steps;
}
