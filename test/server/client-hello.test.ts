import { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasWholeRecord, offersEd25519 } from '../../src/server/client-hello.js';

/** The first bytes that Node's own client sends. */
const helloOf = (options) =>
  new Promise<Buffer>((resolve) => {
    const socket = new Duplex({ read: () => undefined, write: resolve });
    connect({ socket, ca: [], ...options });
  });

const OTHERS = ['ecdsa_secp256r1_sha256', 'rsa_pss_rsae_sha256', 'rsa_pkcs1_sha384', 'ed448'];

test('Ed25519 is found wherever it stands among the algorithms, and nowhere else', async () => {
  const offers = fc.record({
    algorithms: fc.shuffledSubarray([...OTHERS, 'ed25519'], { minLength: 3 }),
    maxVersion: fc.constantFrom('TLSv1.2', 'TLSv1.3'),
    // These bytes are the number of Ed25519, in another extension.
    ALPNProtocols: fc.constantFrom(['h2'], ['\x08\x07', 'a\x08\x07']),
  });
  await fc.assert(
    fc.asyncProperty(offers, async ({ algorithms, ...options }) => {
      const hello = await helloOf({ ...options, sigalgs: algorithms.join(':') });
      expect(offersEd25519(hello)).toBe(algorithms.includes('ed25519'));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a record is whole only with its last byte', async () => {
  const hello = await helloOf({});
  const lengths = [1, 4, 5, hello.length - 1, hello.length];
  expect(lengths.filter((length) => hasWholeRecord(hello.subarray(0, length)))).toEqual([hello.length]);
});

test('a damaged or cut hello is read without an error', async () => {
  const hello = await helloOf({ sigalgs: OTHERS.join(':') });
  const place = fc.nat(hello.length - 1);
  fc.assert(
    fc.property(place, fc.nat(255), place, (at, byte, length) => {
      const damaged = Buffer.from(hello).fill(byte, at, at + 1);
      expect(() => offersEd25519(damaged.subarray(0, length))).not.toThrow();
    }),
    { seed: 1, numRuns: 500 },
  );
});
