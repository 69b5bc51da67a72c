// A self-signed certificate for 127.0.0.1. Node can sign, but has no call that writes a certificate.
import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

const hex = (text: string): Buffer => Buffer.from(text, 'hex');

/** One DER element. */
function element(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const size = content.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), content]);
}

const sequence = (...parts: Buffer[]): Buffer => element(0x30, ...parts);
const time = (text: string): Buffer => element(0x17, Buffer.from(text));

const VERSION_3 = hex('a003020102');
const SERIAL_1 = hex('020101');
const ECDSA_WITH_SHA256 = hex('300a06082a8648ce3d040302');
const COMMON_NAME = hex('0603550403');
const ALTERNATIVE_NAME = hex('0603551d11');
const LOOPBACK_ADDRESS = hex('87047f000001');

export function loopbackCertificate(): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const name = sequence(element(0x31, sequence(COMMON_NAME, element(0x0c, Buffer.from('tfdoctor stand-in')))));
  const body = sequence(
    VERSION_3,
    SERIAL_1,
    ECDSA_WITH_SHA256,
    name,
    sequence(time('000101000000Z'), time('491231000000Z')),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    element(0xa3, sequence(sequence(ALTERNATIVE_NAME, element(0x04, sequence(LOOPBACK_ADDRESS))))),
  );
  const signature = element(0x03, hex('00'), sign('sha256', body, privateKey));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString(),
  };
}
