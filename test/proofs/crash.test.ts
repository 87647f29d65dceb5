import { watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/temporary-folder.js';
import { numberFrom, randomOf, SEED } from './random.js';
import { serve } from './served.js';
import { serviceWriterOf } from './service-writer.js';
import { settledDocuments, writerOf } from './writer.js';

const KILLS = numberFrom('PROOF_KILLS', 2);
const WRITERS = 8;
const LONGEST_DELAY_MS = 100;

/** A kill right then falls between the files of one change, a gap that one at a random time would seldom find. */
const nextFileIn = (folder) =>
  new Promise((resolve) => {
    const watcher = watch(folder, (_, name) => /^[0-9a-f]+\.json$/.test(name ?? '') && resolve(watcher.close()));
  });

test(`${KILLS} kills lose no acknowledged write and leave none half made`, { timeout: 30_000 * KILLS }, async () => {
  const folder = temporaryFolder();
  const flags = ['--data-dir', folder, '--quiet'];
  const random = randomOf(0);
  const writers = Array.from({ length: WRITERS }, (_, index) => writerOf(index + 1, randomOf(index + 1)));

  let emulator = await serve(flags);
  writers.push(await serviceWriterOf(1, randomOf(WRITERS + 1), emulator));
  for (let kill = 1; kill <= KILLS; kill++) {
    // Counted in writes first, so that a slow machine is not killed before it has done anything.
    let writesLeft = 1 + random.below(6 * WRITERS);
    let writing;
    await new Promise((resolve, reject) => {
      const onAcknowledged = () => --writesLeft === 0 && resolve(undefined);
      writing = Promise.all(writers.map((writer) => writer.writeUntilKilled(emulator, onAcknowledged)));
      writing.then(resolve, reject);
    });
    await sleep(random.below(LONGEST_DELAY_MS));
    if (kill % 2 === 0) await Promise.race([nextFileIn(join(folder, 'documents')), writing]);
    await emulator.stop('SIGKILL');
    expect(emulator.log()).toBe('');
    await writing;

    // One attempt, at once: a lock that outlived its process would refuse this start.
    emulator = await serve(flags);
    const documents = await settledDocuments(emulator);
    await Promise.all(writers.map((writer) => writer.check(emulator, documents, `seed ${SEED}, kill ${kill}`)));
  }

  const total = (name) => writers.reduce((sum, { tally }) => sum + tally[name], 0);
  console.info(
    `${total('acknowledged')} writes acknowledged; the kills cut off ${total('cutOffWrites')} writes and ${total('cutOffOperations')} operations`,
  );
  expect(total('cutOffWrites') + total('cutOffOperations')).toBeGreaterThan(0);
});
