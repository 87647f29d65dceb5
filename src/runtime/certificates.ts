import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, SetupError } from './errors.js';
import { makePrivateFolder, PRIVATE_FILE } from './files.js';
import { DEFAULT_HOSTNAME, LOOPBACK_V4, LOOPBACK_V6 } from './hostnames.js';

/** A CA and the one server certificate that it signed, as PEM. */
export interface CertificatePair {
  hostname: string;
  caFile: string;
  ca: string;
  cert: string;
  key: string;
}

const FILES = { ca: 'ca.pem', cert: 'server.pem', key: 'server-key.pem' };

const folderOf = (home: string, hostname: string) => join(home, 'certificates', hostname);

export const caFileOf = (home: string, hostname: string): string => join(folderOf(home, hostname), FILES.ca);

/** The pair for a name that `parseHostname` accepted. It is made on first use and then kept: users may have trusted it. */
export async function ensureCertificates(home: string, hostname = DEFAULT_HOSTNAME): Promise<CertificatePair> {
  const folder = folderOf(home, hostname);
  if (!existsSync(folder)) await createPair(folder, hostname);
  try {
    const read = (name: string) => readFileSync(join(folder, name), 'utf8');
    const pair = { ca: read(FILES.ca), cert: read(FILES.cert), key: read(FILES.key) };
    checkPair(pair);
    return { hostname, caFile: caFileOf(home, hostname), ...pair };
  } catch (error) {
    throw new SetupError(
      `The certificates in ${folder} cannot be used: ${errorMessage(error)}. Delete that folder to get new ones.`,
    );
  }
}

function checkPair({ ca, cert, key }: Record<keyof typeof FILES, string>): void {
  const server = new X509Certificate(cert);
  if (!server.checkIssued(new X509Certificate(ca)) || !server.checkPrivateKey(createPrivateKey(key))) {
    throw new Error('the files do not belong together');
  }
  if (Date.parse(server.validTo) < Date.now()) throw new Error(`they expired on ${server.validTo}`);
}

async function createPair(folder: string, hostname: string): Promise<void> {
  // Loaded on demand: the X.509 library takes longer to import than the rest of a start.
  const { issueCertificates } = await import('./issue-certificates.js');
  const pair = await issueCertificates(hostname, hostname === DEFAULT_HOSTNAME ? [LOOPBACK_V4, LOOPBACK_V6] : []);
  makePrivateFolder(dirname(folder));
  const draft = mkdtempSync(join(dirname(folder), '.draft-'));
  try {
    writeFileSync(join(draft, FILES.ca), pair.ca, { flush: true });
    writeFileSync(join(draft, FILES.cert), pair.cert, { flush: true });
    writeFileSync(join(draft, FILES.key), pair.key, { flush: true, mode: PRIVATE_FILE });
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // When several emulators start at once, the first rename wins and all use that pair.
    if (!existsSync(folder)) throw error;
  }
}
