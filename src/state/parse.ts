import { DoctorError } from '../support/errors';
import { byteOrderMarkOf, toUtf8 } from '../support/text';
import { EarlierReading } from './earlier-reading';
import { JsonSyntaxError, type Span } from './json-scanner';
import { textOf } from './json-spans';
import type { State } from './model';
import { StateReader } from './reader';
import { whyNotJson, whyNotVersion4 } from './refusals';
import { scannerFor } from './text-scanner';

/**
 * Throws a DoctorError, naming `source`, for anything that is not a version 4 state.
 * `earlier` is the state that it was patched from, and only saves time.
 */
export function parseState(file: Buffer, source: string, earlier?: State): State {
  if (file.length >= 2 ** 31) throw new DoctorError(`${source} is larger than the limit of 2 GiB.`);
  const byteOrderMark = byteOrderMarkOf(file);
  const bytes = toUtf8(file, source);
  const reader = new StateReader(
    scannerFor(bytes),
    earlier?.flaws.length === 0 ? new EarlierReading(earlier) : undefined,
  );
  const start = reader.json.at;
  try {
    const fields = reader.readTop();
    const { resources, spans, flaws, dependencyNames } = reader;
    const kinds = reader.kinds.all;
    const version = spans.has('version') ? textOf(bytes, spans.get('version') as Span) : undefined;
    if (version !== '4') throw new DoctorError(`${source} ${whyNotVersion4(version, fields)}`);
    return {
      file,
      bytes,
      start,
      end: reader.json.end,
      byteOrderMark,
      serial: fields.serial.value ? BigInt(textOf(bytes, spans.get('serial') as Span)) : 0n,
      lineage: (fields.lineage.value ?? '') as string,
      terraformVersion: (fields.terraform_version.value ?? '') as string,
      spans,
      resources,
      kinds,
      dependencyNames,
      instanceCount: kinds.reduce((sum, { instanceCount }) => sum + instanceCount, 0),
      flaws,
    };
  } catch (error) {
    throw error instanceof JsonSyntaxError ? new DoctorError(`${source} ${whyNotJson(bytes, error)}`) : error;
  }
}
