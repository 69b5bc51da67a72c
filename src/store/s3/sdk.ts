export { partition } from '@aws-sdk/core/client';
export { parseXML } from '@aws-sdk/xml-builder';
export { Sha256 } from '@smithy/core/checksum';
export { loadSharedConfigFiles } from '@smithy/core/config';
export { buildQueryString, escapeUriPath } from '@smithy/core/protocols';
export { SignatureV4 } from '@smithy/signature-v4';
