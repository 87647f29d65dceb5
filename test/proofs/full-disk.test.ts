import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { aTemplate, deploymentPath, thing } from '../deployments/support.js';
import { temporaryFolder } from '../runtime/temporary-folder.js';
import { aCluster, aPool, CLUSTER, GROUP, poolPath } from '../support/arm.js';
import { serve } from './served.js';

const DISK_BYTES = 512 * 1024;
const PAGE_BYTES = 4096;

const mount = (options, folder) => spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', folder]).status === 0;

/** An emulator with one cluster, on a small file system of its own. */
async function onSmallDisk(skip) {
  const disk = temporaryFolder();
  skip(process.platform !== 'linux' || !mount(`size=${DISK_BYTES}`, disk), 'a tmpfs cannot be mounted here');
  onTestFinished(() => void spawnSync('umount', ['--lazy', disk]));
  const start = () => serve(['--data-dir', join(disk, 'state'), '--quiet']);
  const emulator = await start();
  await emulator.must('PUT', GROUP, { location: 'eastus' });
  await emulator.must('PUT', CLUSTER, aCluster());
  await emulator.must('GET', CLUSTER);
  return { disk, start, emulator };
}

const filler = (disk) => join(disk, 'filler');
const fill = (disk) => expect(() => writeFileSync(filler(disk), Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC');

test.for([
  { name: 'full', cause: 'ENOSPC', spoil: fill, mend: (disk) => rmSync(filler(disk)) },
  {
    name: 'read-only',
    cause: 'EROFS',
    spoil: (disk) => mount('remount,ro', disk),
    mend: (disk) => mount('remount,rw', disk),
  },
])(
  'a $name disk refuses writes, serves reads, and works again once mended',
  async ({ cause, spoil, mend }, { skip }) => {
    const { disk, start, emulator: first } = await onSmallDisk(skip);
    const node = await first.nodeOf(CLUSTER);
    const before = await first.documents();
    const template = aTemplate({ resources: [thing('t')] });
    const writes = [
      ['PUT', `${GROUP}2`, { location: 'eastus' }],
      ['PUT', `${CLUSTER}2`, aCluster()],
      ['PUT', poolPath('apps'), { properties: aPool() }],
      ['PATCH', node.path, { metadata: { labels: { a: 'b' } } }, node.headers],
      ['PUT', deploymentPath(), { properties: { mode: 'Incremental', template } }],
      ['DELETE', CLUSTER],
      ['DELETE', GROUP],
      ['POST', '/_emulator/reset'],
    ];
    async function expectOnlyReads(emulator) {
      for (const write of writes) {
        const { status, text } = await emulator.arm(...write);
        expect([status, text], write[1]).toEqual([501, expect.stringMatching(`StateNotSaved.*${cause}`)]);
      }
      expect(await emulator.documents()).toEqual(before);
      expect((await emulator.must('GET', CLUSTER)).properties.provisioningState).toBe('Succeeded');
    }

    spoil(disk);
    await expectOnlyReads(first);
    await first.stop('SIGKILL');
    const second = await start();
    await expectOnlyReads(second);

    mend(disk);
    for (const write of writes.slice(0, -2)) await second.must(...write);
    const after = await second.documents();
    expect(after).not.toEqual(before);
    await second.stop('SIGKILL');
    expect(await (await start()).documents()).toEqual(after);
  },
);

test('a new cluster and its node resource group are whole or absent, however little room is left', async ({ skip }) => {
  const { disk, start, emulator } = await onSmallDisk(skip);
  fill(disk);
  const { size } = statSync(filler(disk));
  let status;
  // Room comes a page at a time, so the first write to pass has room for its batch and for nothing after it.
  for (let pages = 1; (status = (await emulator.arm('PUT', `${CLUSTER}2`, aCluster())).status) === 501; pages++) {
    expect((await emulator.arm('GET', `${CLUSTER}2`)).status).toBe(404);
    truncateSync(filler(disk), size - pages * PAGE_BYTES);
  }
  expect(status).toBe(201);
  const acknowledged = await emulator.documents();
  expect(acknowledged.filter(({ key }) => key.includes('c12'))).toHaveLength(2);
  await emulator.stop('SIGKILL');
  expect(await (await start()).documents()).toEqual(acknowledged);
  expect(readdirSync(join(disk, 'state/documents')).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});
