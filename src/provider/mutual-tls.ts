// go-plugin's AutoMTLS, which keeps other users from a provider that listens on a port. We give the provider our
// certificate in its environment, it gives us its own in the handshake line, and each side accepts only the other.
import { X509Certificate } from 'node:crypto';
import type { NetConnectOpts, Socket } from 'node:net';
import { connect } from 'node:tls';
import { loopbackCertificate } from './certificate';

const OURS = loopbackCertificate();

export const tlsEnvironment = { PLUGIN_CLIENT_CERT: OURS.cert };

/** `certificate` is the provider's, as DER in base64. Undefined if that is no certificate. */
export function connectSecurely(to: NetConnectOpts, certificate: string): Socket | undefined {
  try {
    const ca = new X509Certificate(Buffer.from(certificate, 'base64')).toString();
    return connect({ ...to, ...OURS, ca, servername: 'localhost', ALPNProtocols: ['h2'], rejectUnauthorized: true });
  } catch {
    return undefined;
  }
}
