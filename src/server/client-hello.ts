// The start of a TLS connection, as in RFC 8446, section 4.1.2. It is read here because the library for this
// (read-tls-client-hello) awaits every field, which took a tenth of all the work in a run of Terraform.

/** The first byte of a TLS handshake. No HTTP method starts with it. */
const HANDSHAKE = 0x16;
const RECORD_HEADER_BYTES = 5;
/** The hello's type, length, version and random bytes. */
const FIXED_BYTES = 38;
const SIGNATURE_ALGORITHMS = 13;
const ED25519 = 0x0807;

export const isTls = (start: Buffer): boolean => start[0] === HANDSHAKE;

export const hasWholeRecord = (start: Buffer): boolean =>
  start.length >= RECORD_HEADER_BYTES && start.length >= RECORD_HEADER_BYTES + start.readUInt16BE(3);

/**
 * Whether a client knows the algorithm with which kubeconfigs' certificates are signed. Go, Python and Node do. Chromium
 * and Firefox, which might show a prompt if they were asked for a certificate, do not. Safari was not checked.
 */
export function offersEd25519(hello: Buffer): boolean {
  // Past the end it reads 0, and so a hello that makes no sense is left for TLS to refuse.
  const numberAt = (at: number, bytes = 2) => (at + bytes <= hello.length ? hello.readUIntBE(at, bytes) : 0);
  const after = (at: number, lengthBytes = 2) => at + lengthBytes + numberAt(at, lengthBytes);

  const sessionId = RECORD_HEADER_BYTES + FIXED_BYTES;
  const cipherSuites = after(sessionId, 1);
  const compressionMethods = after(cipherSuites);
  const extensions = after(compressionMethods, 1);
  for (let extension = extensions + 2; extension < after(extensions); extension = after(extension + 2)) {
    if (numberAt(extension) !== SIGNATURE_ALGORITHMS) continue;
    const algorithms = extension + 4;
    for (let at = algorithms + 2; at < after(algorithms); at += 2) if (numberAt(at) === ED25519) return true;
    break;
  }
  return false;
}
