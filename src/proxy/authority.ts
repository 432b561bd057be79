// @peculiar/x509 throws on import without this.
import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';
import { LRUCache } from 'lru-cache';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
const MAX_KEPT_HOSTS = 500;

/** A certificate authority that lasts for one launch. Its key cannot be exported, so it is never anywhere but in memory. */
export interface Authority {
  /** In PEM. */
  readonly certificate: string;
  /** What to show a client that asked for this host name or address. */
  contextFor(host: string): Promise<SecureContext>;
}

/** Python 3.13 and later refuse a chain that lacks key usages or key identifiers. */
export async function newAuthority(): Promise<Authority> {
  const own = await webcrypto.subtle.generateKey(ALGORITHM, false, ['sign', 'verify']);
  const shared = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const key = KeyObject.from(shared.privateKey).export({ type: 'pkcs8', format: 'pem' });
  const terms = {
    signingAlgorithm: ALGORITHM,
    signingKey: own.privateKey,
    issuer: 'CN=mayfetch proxy authority',
    notBefore: new Date(Date.now() - DAY_MS),
    // Apple's systems trust no longer.
    notAfter: new Date(Date.now() + 800 * DAY_MS),
  };
  const root = await x509.X509CertificateGenerator.create({
    ...terms,
    subject: terms.issuer,
    publicKey: own.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(own.publicKey),
    ],
  });
  const forEveryHost = [
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
  ];

  async function issue(host: string): Promise<SecureContext> {
    const name = new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]);
    const leaf = await x509.X509CertificateGenerator.create({
      ...terms,
      subject: 'CN=mayfetch proxy',
      publicKey: shared.publicKey,
      extensions: [...forEveryHost, name],
    });
    return createSecureContext({ key, cert: leaf.toString('pem') });
  }

  const contexts = new LRUCache<string, Promise<SecureContext>>({ max: MAX_KEPT_HOSTS, memoMethod: issue });
  return { certificate: `${root.toString('pem')}\n`, contextFor: (host) => contexts.memo(host) };
}
