// An error of Terraform's own hides all that lies behind it. So the copy is edited to get past it, and planned again.
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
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
  private readonly overrides: string[] = [];

  constructor(
    private readonly overlay: Overlay,
    private readonly places: Places,
  ) {}

  /** Returns whether anything was edited. */
  mend(diagnostics: readonly CliDiagnostic[]): boolean {
    const errors = diagnostics.filter(
      ({ severity, range }) => severity === 'error' && this.places.placeOf(range).location,
    );
    const overrideCount = this.overrides.length;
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
    return isEdited || this.overrides.length > overrideCount;
  }

  undo(): void {
    for (const [file, text] of this.originals) this.overlay.write(file, text);
    for (const file of this.overrides.splice(0)) rmSync(file);
    this.originals.clear();
  }

  private editFor(error: CliDiagnostic, source: Source, items: readonly Item[]): TextEdit | undefined {
    const { summary, range } = error;
    const name = nameIn(error);
    const item = range && itemAt(items, source.text, range, UNSUPPORTED.test(summary) ? name : undefined);
    if (!item) return undefined;
    const { path, valueStart, end } = item;
    if (UNSUPPORTED.test(summary)) return path.at(-1) === name ? erasure(item, source) : undefined;
    if (summary === 'Missing required argument' && name) this.addArgument(source, path, name);
    // Terraform cannot plan an unknown number of instances.
    if (!WRONG_VALUE.test(summary) || valueStart === undefined || /^(count|for_each)$/.test(path.at(-1) ?? ''))
      return undefined;
    return { start: valueStart, end, text: source.isJson ? `"\${${UNKNOWN_VALUE}}"` : UNKNOWN_VALUE };
  }

  /** A new line would shift the lines below it, so the argument goes into an override file. */
  private addArgument(source: Source, path: readonly string[], name: string): void {
    const [kind = '', type = '', label = ''] = path;
    if (path.length !== 3 || !['resource', 'data'].includes(kind)) return;
    const file = join(dirname(source.file), `tfdoctor_${this.overrides.length}_override.tf.json`);
    this.overlay.write(file, JSON.stringify({ [kind]: { [type]: { [label]: { [name]: `\${${UNKNOWN_VALUE}}` } } } }));
    this.overrides.push(file);
  }
}
