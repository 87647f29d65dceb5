import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isClusterOrPool } from '../../core/providers/aks/model/resources.js';
import { NOTHING_APPLIED, type Applied, type Driver } from '../driver.js';
import { Attempts } from './attempts.js';
import { replacementOf } from './changes.js';
import { readState } from './client/state.js';
import { addressOf } from './configuration/modules.js';
import { coverageOf } from './coverage.js';
import { locate } from './origins.js';
import { openProject, type Project } from './project.js';

function resultOf({ root }: Project, { lessons, selection, instances, replaced, deleted }: Attempts): Applied {
  const made = [...instances.values()];
  const renamed = made.filter(({ id }) => deleted.has(id.key));
  const gone = [...deleted.values()].filter(({ id }) => !renamed.some((each) => each.id.key === id.key));
  const { problems, skipped } =
    lessons.problems.length > 0
      ? { problems: lessons.problems, skipped: [] }
      : coverageOf(root, selection, lessons.failed, made);
  return {
    locate: (id, property) => locate(made, id, property),
    reached: made.map(({ id }) => id).filter(isClusterOrPool),
    replaced: [
      ...replaced.values(),
      ...renamed.map((each) => ({ ...replacementOf(each), attribute: 'its address in the code' })),
    ],
    placeholders: [...selection.standIns.keys()].map(addressOf),
    skipped: [
      ...gone.map(({ address }) => `The change deletes ${address}.`),
      ...[...lessons.ignored].map(
        ([item, names]) =>
          `These values of ${addressOf(item)} are not known, and count as unchanged: ${names.join(', ')}.`,
      ),
      ...lessons.skipped,
      ...skipped,
    ],
    problems,
  };
}

export const applyTerraform: Driver = async (path, revision, run) => {
  const project = await openProject(path, revision, run);
  if (!project) return NOTHING_APPLIED;
  const handedOver = join(run.workFolder, 'terraform-state.json');
  const attempts = new Attempts(project, run, readState(handedOver));
  await attempts.runAll();
  if (attempts.state) writeFileSync(handedOver, JSON.stringify(attempts.state));
  return resultOf(project, attempts);
};
