import { parseSpan } from '../state/json-spans';
import { DoctorError } from '../support/errors';
import { readText } from '../support/text';
import type { Inventory } from './evidence';
import { checkJson } from './json-file';

export function readInventory(file: string): Inventory {
  const text = readText(file);
  if (/^\s*[{[]/.test(text)) {
    const bytes = Buffer.from(text);
    return { file, json: parseSpan(bytes, checkJson(bytes, file, 'Save the whole output of the command again.')) };
  }
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ text: line.replace(/#.*/, '').trim(), number: index + 1 }));
  const [heading, ...entries] = lines.filter((line) => line.text !== '');
  const cluster = /^cluster\s*:\s*(\S+)$/i.exec(heading?.text ?? '')?.[1];
  if (!cluster) {
    throw new DoctorError(`${file} is neither JSON nor a list of names. A list begins with the line "cluster: NAME".`);
  }
  // Be strict: if a stray word were taken for a name, the real pool would look deleted.
  const names = entries.map((entry) => {
    const name = /^(?:[-*]\s+)?(["']?)(\w[\w.-]*)\1,?$/.exec(entry.text)?.[2];
    if (!name) throw new DoctorError(`${file}:${entry.number}: expected one name on the line and nothing else.`);
    return name;
  });
  return { file, list: { cluster, names } };
}
