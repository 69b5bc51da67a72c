import { JsonScanner, JsonSyntaxError, type Span } from '../state/json-scanner';
import { positionOf } from '../state/refusals';
import { DoctorError } from '../support/errors';

/** Validates a JSON document. An error gives the position, and never quotes the content. */
export function checkJson(bytes: Buffer, file: string, next: string): Span {
  try {
    const json = new JsonScanner(bytes);
    const span = json.takeValue();
    json.expectEnd();
    return span;
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const fault = error.tooDeep ? 'is nested too deeply' : 'is not valid JSON';
    throw new DoctorError(`${file} ${fault} at ${positionOf(bytes, error.offset)}. ${next}`);
  }
}
