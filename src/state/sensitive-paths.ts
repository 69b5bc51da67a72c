// Keeps `sensitive_attributes` pointing at the same values when an edit removes or moves some.
import { isDeepStrictEqual } from 'node:util';
import { isEmpty, isObject, type Json, listAt, type Path, startsWith, valueAt } from '../support/json';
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
    // A value that is moved out of a sensitive value stays sensitive.
    return startsWith(changed, path) && !startsWith(destination, path) ? [steps, moved] : [steps];
  });
}

function afterRemoval(steps: Json[], path: Path, removed: Path): Json[] {
  const depth = removed.length - 1;
  const [gone, index] = [removed[depth], path[depth]];
  const shifts = typeof gone === 'number' && typeof index === 'number' && index > gone;
  return shifts && startsWith(path, removed.slice(0, depth)) ? steps.with(depth, stepFor(index - 1)) : steps;
}

/** The stored paths as they must be once the attributes `before` have been overwritten with `after`. */
export function followValues(stored: Json[], before: Json, after: Json): Json[] {
  const followed = stored.flatMap((steps): Json[] => {
    const path = pathOfSteps(steps);
    const [was, is] = [valueAt(before, ...path), valueAt(after, ...path)];
    if (was === undefined) return [steps];
    const isTraceable = was !== null && typeof was !== 'boolean' && !isEmpty(was);
    const isMarked = (place: Path): boolean => stored.some((other) => isDeepStrictEqual(pathOfSteps(other), place));
    const isNew = (place: Path): boolean =>
      !isDeepStrictEqual(valueAt(before, ...place), was) || (isMarked(place) && !isDeepStrictEqual(is, was));
    const places = isTraceable ? placesOf(was, after).filter(isNew) : [];
    // The value now at the old path stays marked, unless it is another list element that has only shifted there.
    const isNeighbour =
      places.length > 0 && is !== undefined && !isDeepStrictEqual(is, was) && placesOf(is, before).length > 0;
    const kept = is === undefined || isNeighbour ? [] : [steps];
    return [...kept, ...places.map((place) => stepsTo(place, path, listAt(steps)))];
  });
  return followed.filter((steps, at) => followed.findIndex((other) => isDeepStrictEqual(other, steps)) === at);
}

function placesOf(wanted: Json, value: Json, path: Path = []): Path[] {
  if (isDeepStrictEqual(value, wanted)) return [path];
  const members = isObject(value) ? Object.entries(value) : [...listAt(value).entries()];
  return members.flatMap(([key, inner]) => placesOf(wanted, inner, [...path, key]));
}

/** Without a schema, an object in a list is taken for a block and any other for a map. */
const stepsTo = (path: Path, oldPath: Path, oldSteps: Json[]): Json =>
  path.map((key, depth) =>
    key === oldPath[depth] ? (oldSteps[depth] as Json) : stepFor(key, typeof path[depth - 1] === 'string'),
  );
