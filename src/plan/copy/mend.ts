// An error of Terraform's own hides all that lies behind it. So the copy is edited to get past it, and planned again.
import { basename, dirname } from 'node:path';
import { readSource, type Source } from '../../evidence/configuration/sources';
import { groupBy, remember } from '../../support/collections';
import { applyEdits, erasure, type Item, itemAt, outlineOf, type TextEdit } from '../outline';
import { nameIn, UNSUPPORTED, WRONG_VALUE } from '../own-diagnostics';
import type { Places } from '../places';
import type { CliDiagnostic } from '../proxy/run-plan';
import type { Overlay } from './overlay';

/** During a plan this is an unknown value of any type. */
const UNKNOWN_VALUE = 'jsondecode(timestamp())';

export class Mender {
  private readonly originals = new Map<string, string>();

  constructor(
    private readonly overlay: Overlay,
    private readonly places: Places,
  ) {}

  /** Returns whether anything was edited. */
  mend(diagnostics: readonly CliDiagnostic[]): boolean {
    const errors = diagnostics.filter(
      ({ severity, range }) => severity === 'error' && this.places.placeOf(range).location,
    );
    let isEdited = false;
    for (const [file, inFile] of groupBy(errors, ({ range }) => (range ? this.places.fileOf(range) : ''))) {
      const source = readSource(dirname(file), basename(file));
      const items = outlineOf(source) ?? [];
      const edits = inFile.flatMap((error) => this.editFor(error, source, items) ?? []);
      const text = applyEdits(source.text, edits);
      if (text === source.text) continue;
      remember(this.originals, file, () => source.text);
      this.overlay.write(file, text);
      isEdited = true;
    }
    return isEdited;
  }

  undo(): void {
    for (const [file, text] of this.originals) this.overlay.write(file, text);
    this.originals.clear();
  }

  private editFor(error: CliDiagnostic, source: Source, items: readonly Item[]): TextEdit | undefined {
    const { summary, range } = error;
    const name = nameIn(error);
    const item = range && itemAt(items, source.text, range, UNSUPPORTED.test(summary) ? name : undefined);
    if (!item) return undefined;
    const { path, valueStart, end } = item;
    if (UNSUPPORTED.test(summary)) return path.at(-1) === name ? erasure(item, source) : undefined;
    if (summary === 'Missing required argument' && name) return addition(source, item, name);
    // Terraform cannot plan an unknown number of instances.
    if (!WRONG_VALUE.test(summary) || valueStart === undefined || /^(count|for_each)$/.test(path.at(-1) ?? ''))
      return undefined;
    return { start: valueStart, end, text: source.isJson ? `"\${${UNKNOWN_VALUE}}"` : UNKNOWN_VALUE };
  }
}

/** The lines below must keep their numbers, so the new one takes the place of an empty line after the block. */
function addition({ text, isJson }: Source, { end }: Item, name: string): TextEdit | undefined {
  const hasRoom =
    /\n[ \t]*\}$/.test(text.slice(Math.max(0, end - 80), end)) && /^(\n[ \t]*(\n|$)|$)/.test(text.slice(end));
  return hasRoom && !isJson ? { start: end - 1, end: end + 1, text: `${name} = ${UNKNOWN_VALUE}\n}` } : undefined;
}
