// An error of Terraform's own hides all that lies behind it. So the copy is edited to get past it, and planned again.
import { basename, dirname } from 'node:path';
import { readSource, type Source } from '../../evidence/configuration/sources';
import { groupBy, remember } from '../../support/collections';
import { withoutKeys } from '../outcome';
import { applyEdits, erasure, type Item, itemAt, outlineOf, type TextEdit } from '../outline';
import { instanceWithoutType, NO_SUCH_TYPE, nameIn, UNSUPPORTED, WRONG_VALUE } from '../own-diagnostics';
import type { Places } from '../places';
import type { CliDiagnostic } from '../proxy/run-plan';
import type { PrivateCopy } from './private-copy';

/** During a plan this is an unknown value of any type. */
const UNKNOWN_VALUE = 'jsondecode(timestamp())';

export class Mender {
  private readonly originals = new Map<string, string>();
  private readonly erasedTypes = new Set<string>();

  constructor(
    private readonly copy: PrivateCopy,
    private readonly places: Places,
  ) {}

  /** Returns whether anything was edited. */
  mend(diagnostics: readonly CliDiagnostic[]): boolean {
    const errors = diagnostics.filter(
      ({ severity, range }) => severity === 'error' && this.places.placeOf(range).location,
    );
    const erasedBefore = this.erasedTypes.size;
    for (const address of diagnostics.flatMap(({ summary }) => instanceWithoutType(summary) ?? [])) {
      this.erasedTypes.add(`managed ${withoutKeys(address).split('.').at(-2)}`);
    }
    let isEdited = this.erasedTypes.size > erasedBefore;
    for (const [file, inFile] of groupBy(errors, ({ range }) => (range ? this.places.fileOf(range) : ''))) {
      const source = readSource(dirname(file), basename(file));
      const items = outlineOf(source) ?? [];
      const edits = inFile.flatMap((error) => this.editFor(error, source, items) ?? []);
      const text = applyEdits(source.text, edits);
      if (text === source.text) continue;
      remember(this.originals, file, () => source.text);
      this.copy.overlay.write(file, text);
      isEdited = true;
    }
    if (isEdited && this.erasedTypes.size > 0) this.copy.writeState(this.erasedTypes);
    return isEdited;
  }

  undo(): void {
    for (const [file, text] of this.originals) this.copy.overlay.write(file, text);
    this.originals.clear();
    if (this.erasedTypes.size === 0) return;
    this.erasedTypes.clear();
    this.copy.writeState(this.erasedTypes);
  }

  private editFor(error: CliDiagnostic, source: Source, items: readonly Item[]): TextEdit | undefined {
    const { summary, range } = error;
    const name = nameIn(error);
    const item = range && itemAt(items, source.text, range, UNSUPPORTED.test(summary) ? name : undefined);
    if (!item) return undefined;
    const { path, valueStart, end } = item;
    if (UNSUPPORTED.test(summary)) return path.at(-1) === name ? erasure(item, source) : undefined;
    if (NO_SUCH_TYPE.test(summary)) return this.eraseResource(source, items, item);
    const isDangling = this.erasedTypes.size > 0 && summary === 'Reference to undeclared resource';
    if (isDangling && /^(depends_on|replace_triggered_by)$/.test(path.at(-1) ?? '')) return erasure(item, source);
    if (summary === 'Missing required argument' && name) return addition(source, item, name);
    // Terraform cannot plan an unknown number of instances.
    if (
      !(isDangling || WRONG_VALUE.test(summary)) ||
      valueStart === undefined ||
      /^(count|for_each)$/.test(path.at(-1) ?? '')
    )
      return undefined;
    return { start: valueStart, end, text: source.isJson ? `"\${${UNKNOWN_VALUE}}"` : UNKNOWN_VALUE };
  }

  /** What refers to the resource is mended in the next round. The JSON syntax has no comment to put in its place. */
  private eraseResource(source: Source, items: readonly Item[], { start, end }: Item): TextEdit | undefined {
    const block = items.find((outer) => outer.start <= start && end <= outer.end);
    if (!block || source.isJson) return undefined;
    const [kind, type] = block.path;
    this.erasedTypes.add(`${kind === 'resource' ? 'managed' : kind} ${type}`);
    return erasure(block, source);
  }
}

/** The lines below must keep their numbers, so the new one takes the place of an empty line after the block. */
function addition({ text, isJson }: Source, { end }: Item, name: string): TextEdit | undefined {
  const hasRoom =
    /\n[ \t]*\}$/.test(text.slice(Math.max(0, end - 80), end)) && /^(\n[ \t]*(\n|$)|$)/.test(text.slice(end));
  return hasRoom && !isJson ? { start: end - 1, end: end + 1, text: `${name} = ${UNKNOWN_VALUE}\n}` } : undefined;
}
