// Terraform's own diagnostics, as opposed to a provider's. Their details may quote values, so only names are taken.
import { safeTitle } from '../replay/redact';
import type { Failure } from './outcome';
import type { Places } from './places';
import type { CliDiagnostic } from './proxy/run-plan';

export const UNSUPPORTED = /^(Unsupported (argument|block type)|Extraneous JSON object property)$/;
export const MISSING = /^(Missing required argument|Insufficient \w+ blocks)$/;
export const WRONG_VALUE =
  /^(Unsupported attribute|Invalid index|Incorrect attribute value type|Unsuitable value type|Cannot index a set value|Missing map element)$/;
export const NO_SUCH_TYPE = /^Invalid (resource type|data source|ephemeral resource)/;
const OTHERWISE_INVALID = /^(Too many \w+ blocks|Duplicate \w+ block)/;

/** Whether the configuration does not fit the provider's schemas. */
export const isAboutSchema = ({ summary }: CliDiagnostic): boolean =>
  [UNSUPPORTED, MISSING, WRONG_VALUE, NO_SUCH_TYPE, OTHERWISE_INVALID].some((pattern) => pattern.test(summary));

/** The argument, block, attribute or variable that it speaks of. */
export const nameIn = ({ detail }: CliDiagnostic): string | undefined =>
  /(?:named|of type|argument|attribute|variable|At least \d+)\s+"([\w-]+)"/.exec(detail)?.[1];

/** The stored instance that it says has lost its type. This is all that Terraform says if no block is left for it. */
export const instanceWithoutType = (text: string): string | undefined =>
  /^no schema available for (.+?)(?: while reading state)?; this is a bug/.exec(text)?.[1];

/** Undefined for a warning that is not a deprecation. */
export function ownFailure(
  diagnostic: CliDiagnostic,
  places: Places,
  isStored: (address: string) => boolean,
): Failure | undefined {
  const { severity, summary, detail, range } = diagnostic;
  if (severity === 'warning' && !/deprecated/i.test(summary)) return undefined;
  const name = nameIn(diagnostic);
  const isOwnArgument = UNSUPPORTED.test(summary);
  const owner = places.ownerOf(range, isOwnArgument ? name : undefined);
  const isMissing = name !== undefined && MISSING.test(summary);
  const words = safeTitle(summary, { type: '', version: 0, stored: { json: Buffer.from('{}') } });
  const typeless = instanceWithoutType(summary);
  const isReference = name !== undefined && /^(Unsupported|Deprecated) attribute/.test(summary);
  return {
    kind: severity === 'warning' ? 'deprecated' : isAboutSchema(diagnostic) ? 'invalid' : 'error',
    address: diagnostic.address ?? owner?.address ?? typeless ?? detail.split(/[\s,]+|\.(?:\s|$)/).find(isStored) ?? '',
    provider: owner?.provider,
    path: [...(owner?.path ?? []), ...(isMissing ? [name] : [])],
    title: typeless ? 'this version has no such resource type' : isReference ? `${words} ${name}` : words,
    output: `${summary}: ${detail}`,
    endsPlan: severity === 'error',
    ...places.placeOf(range),
  };
}
