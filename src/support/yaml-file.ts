// Reads the YAML files that people write by hand: rules and the config file.
import type { ErrorObject } from 'ajv';
import { CORE_SCHEMA, load, YAMLException } from 'js-yaml';
import { DoctorError } from './errors';
import { formatPath, type Path } from './json';
import { describeSchemaError, type Validator } from './schema-errors';
import { lineAt, readRegularText } from './text';
import { entriesOf, MAX_YAML_DEPTH, parseYamlTree, scalarText } from './yaml-tree';

export interface YamlFile<T> {
  readonly data: T;
  /** Throws an error that names the file and the line of `path`. */
  refuse(path: Path, problem: string): never;
}

export function readYamlFile<T>(file: string, validate: Validator): YamlFile<T> {
  const text = readRegularText(file);
  const refuse = (path: Path, problem: string): never => {
    throw new DoctorError(
      `${file}:${lineAt(text, offsetOf(text, path))}: ${formatPath(path) || 'the file'} ${problem}`,
    );
  };
  const data = parse(file, text);
  if (!validate(data)) refuse(...describeSchemaError(validate.errors?.[0] as ErrorObject));
  return { data: data as T, refuse };
}

function parse(file: string, text: string): unknown {
  if (!/^\s*[^\s#]/m.test(text)) return {};
  try {
    // Aliases are refused, because a few lines of them can expand to gigabytes.
    return load(text, { schema: CORE_SCHEMA, maxDepth: MAX_YAML_DEPTH, maxAliases: 0 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new DoctorError(`${file}:${(error.mark?.line ?? 0) + 1}: not valid YAML: ${error.reason}`);
  }
}

function offsetOf(text: string, path: Path): number {
  let node = parseYamlTree(text);
  let offset = 0;
  for (const step of path) {
    const entry = entriesOf(node).find(({ key }) => scalarText(key) === String(step));
    node = node?.kind === 'sequence' ? node.children[Number(step)] : entry?.value;
    offset = Math.max(offset, (entry?.key ?? node)?.start ?? 0);
  }
  return offset;
}
