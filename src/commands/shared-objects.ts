// Finds the cloud objects that two states of one run both manage.
import { cloudIdOf } from '../checkers/cloud-id';
import { sharedObjectNote } from '../diagnose/estate-notes';
import type { Finding, TargetReport } from '../diagnose/report';
import type { Ignores } from '../policy/ignores';
import { fingerprintOf } from '../report/publish';
import { nameOf } from '../report/target-name';
import type { Target } from '../roots/target';
import type { State } from '../state/model';
import { remember } from '../support/collections';

interface Manager {
  readonly target: Target;
  readonly lineage: string;
  readonly address: string;
}

export class SharedObjects {
  private readonly managers = new Map<string, Manager[]>();

  record(target: Target, { resources, lineage }: State): void {
    for (const instance of resources.flatMap(({ instances }) => instances)) {
      const id = cloudIdOf(instance);
      if (id) remember(this.managers, id, () => []).push({ target, lineage, address: instance.address });
    }
  }

  withNotes(reports: readonly TargetReport[], ignores: Ignores | undefined): TargetReport[] {
    const notes = new Map<string, Finding[]>();
    for (const managers of this.managers.values()) {
      // States of one lineage are copies or versions of one state.
      const first = managers[0] as Manager;
      const second = managers.find(({ lineage }) => lineage !== first.lineage);
      if (!second) continue;
      for (const { target, lineage, address } of managers) {
        const other = lineage === first.lineage ? second : first;
        const note = sharedObjectNote(address, `${other.address} in ${nameOf(other.target.identity)}`);
        if (ignores?.covers(target.root.folder, note)) continue;
        const { id } = target.identity;
        remember(notes, id, () => []).push({ ...note, fingerprint: fingerprintOf(id, note) });
      }
    }
    return reports.map((report) => {
      const own = notes.get(report.id);
      return own ? { ...report, findings: [...report.findings, ...own] } : report;
    });
  }
}
