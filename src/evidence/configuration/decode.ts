// Implements `jsondecode` and `yamldecode` for text that may have unknown parts (see holes.ts).
import { SCALAR_STYLE } from 'js-yaml';
import { remember } from '../../support/collections';
import { parseJson } from '../../support/json';
import { entriesOf, parseYamlTree, type YamlNode } from '../../support/yaml-tree';
import { closeHoles, HOLE } from './holes';
import { type ConfigValue, isConfigObject, UNKNOWN } from './model';

const STRING_OR_BARE_HOLE = new RegExp(String.raw`"(?:[^"\\]|\\.)*"|[\w.-]*${HOLE}[\w.${HOLE}-]*`, 'g');
const LINE_OF_HOLES = new RegExp(`^( *)${HOLE}+[ \t]*$`, 'gm');

export function decodeJson(text: string): ConfigValue {
  const quoted = text.includes(HOLE)
    ? text.replace(STRING_OR_BARE_HOLE, (found) => (found[0] === '"' ? found : `"${HOLE}"`))
    : text;
  const json = parseJson(quoted);
  return json === undefined ? UNKNOWN : closeHoles(json);
}

export function decodeYaml(written: string): ConfigValue {
  // A hole on a line of its own may add any keys to the mapping around it.
  const text = written.replaceAll('\r\n', '\n').replace(LINE_OF_HOLES, `$1${HOLE}: ${HOLE}`);
  const documents = text.split(/^---(?=\s|$)/m).filter((part) => /^[ \t]*[^\s#%]/m.test(part));
  if (documents.length > 1) return UNKNOWN;

  const collections = new Map<YamlNode[], ConfigValue>();
  function read(node: YamlNode): ConfigValue {
    if (node.kind === 'scalar') {
      if (node.event.tagStart >= 0)
        return text.slice(node.event.tagStart, node.event.tagEnd) === '!!str' ? node.text : UNKNOWN;
      return node.event.style === SCALAR_STYLE.PLAIN ? plainScalar(node.text) : node.text;
    }
    return remember(collections, node.children, (items) =>
      node.kind === 'sequence' ? items.map(read) : mapping(node),
    );
  }
  function mapping(node: YamlNode): ConfigValue {
    const entries: [string, ConfigValue][] = [];
    for (const { key, value } of entriesOf(node)) {
      const name = read(key);
      const member = read(value);
      if (name === UNKNOWN || typeof name === 'object') return UNKNOWN;
      if (name !== '<<') entries.push([String(name), member]);
      else if (isConfigObject(member)) entries.push(...Object.entries(member));
      else return UNKNOWN;
    }
    return Object.fromEntries(entries);
  }

  try {
    const root = parseYamlTree(text);
    return root ? closeHoles(read(root)) : UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

/** Terraform keeps the booleans of YAML 1.1. */
function plainScalar(text: string): ConfigValue {
  if (/^(null|Null|NULL|~|)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return false;
  if (/^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$/.test(text)) return Number(text);
  // Other bases, digit groups, infinities and dates are unknown, because Terraform releases read them differently.
  return /^[-+]?(0[xob][\da-fA-F_]+|\d[\d_]*|\.(inf|nan))$|^\d{4}-\d\d?-\d\d?($|[T ])/i.test(text) ? UNKNOWN : text;
}
