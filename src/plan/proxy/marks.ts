// The protocol never says which instance a call is for. But Terraform puts the address on each diagnostic of the reply.
import { randomUUID } from 'node:crypto';
import { type AttributePath, type Diagnostic, ERROR, WARNING } from '../../provider/protocol';
import type { CliDiagnostic } from './run-plan';

export interface Marked<Note> extends Partial<Pick<CliDiagnostic, 'address' | 'range' | 'severity'>> {
  readonly note: Note;
}

/** Diagnostics that carry only a number through Terraform. The notes that they stand for stay here. */
export class Marks<Note> {
  private readonly prefix = `tfdoctor ${randomUUID().slice(0, 8)} #`;
  private readonly notes: Note[] = [];

  /** With a path, Terraform gives the line of that argument. */
  warning(note: Note, path: AttributePath | null = null): Diagnostic {
    // Terraform merges warnings that have the same text, so each has its own number.
    return { severity: WARNING, summary: `${this.prefix}${this.notes.push(note) - 1}`, detail: '', path };
  }

  /** For a call that cannot be answered. Terraform then skips whatever depends on the instance. */
  error(note: Note, path: AttributePath | null = null): Diagnostic {
    return { ...this.warning(note, path), severity: ERROR };
  }

  /** Every note comes back once, in order. It has no address if Terraform gave none, or dropped its diagnostic. */
  resolve(diagnostics: readonly CliDiagnostic[]): { marked: Marked<Note>[]; others: CliDiagnostic[] } {
    const marked = this.notes.map((note): Marked<Note> => ({ note }));
    const others: CliDiagnostic[] = [];
    for (const diagnostic of diagnostics) {
      const { summary, address, range, severity } = diagnostic;
      const index = summary.startsWith(this.prefix) ? Number(summary.slice(this.prefix.length)) : -1;
      if (index in marked) marked[index] = { note: this.notes[index] as Note, address, range, severity };
      else others.push(diagnostic);
    }
    return { marked, others };
  }
}
