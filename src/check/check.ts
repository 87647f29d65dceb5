import { existsSync, mkdtempSync, realpathSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { comingEnds } from '../core/check/coming.js';
import { Inspection } from '../core/check/inspection.js';
import { OWN_WARNINGS } from '../core/check/own-warnings.js';
import { asText } from '../core/formats/json.js';
import type { OperationContext } from '../core/model/context.js';
import { parseId } from '../core/model/ids.js';
import { masked } from '../core/model/secrets.js';
import { parseAsOf } from '../core/model/settings.js';
import { CLUSTER_TYPE } from '../core/providers/aks/model/resources.js';
import { startInspected } from '../emulator.js';
import { CannotCheck, type Applied, type Driver, type Run } from './driver.js';
import { traceObjections } from './findings.js';
import type { CheckFinding, CheckOptions, CheckPlace, CheckProblem, CheckReport } from './report-types.js';
import { checkOut, WORKING_TREE } from './revisions.js';
import { stoppedBy } from './stopped.js';

type Result = Omit<CheckReport, 'outcome' | 'asOf'>;

async function driverFor(path: string): Promise<Driver> {
  if (statSync(path).isDirectory()) return (await import('./terraform/driver.js')).applyTerraform;
  if (/\.(tf|tofu)(\.json)?$/.test(path)) throw new CannotCheck('For Terraform, give the folder and not one file.');
  return (await import('./templates/driver.js')).deployTemplate;
}

/** Builds the base revision, whose own mistakes are not the change's. Undefined if it does not have the code. */
async function buildBase(ref: string, path: string, driver: Driver, run: Run): Promise<Applied | undefined> {
  const revision = await checkOut(ref, path, run);
  if (!existsSync(revision.pathOf(path))) return undefined;
  const applied = await driver(path, revision, { ...run, progress: (step) => run.progress(`${step} (${ref})`) });
  const [problem] = applied.problems;
  if (problem) throw new CannotCheck(`The base revision ${ref} cannot be built. ${problem.message}`);
  return applied;
}

const clustersIn = ({ state }: OperationContext): Run['seeded'] =>
  state
    .subscriptionKeys()
    .flatMap((key) => state.resourcesIn(parseId(key), CLUSTER_TYPE))
    .map(({ id, body }) => ({ id: parseId(id), location: asText(body.location) }));

/** The names of files, rules and resources stay, because a short secret may be part of one by chance. */
function withoutSecrets(result: Result, secrets: string[]): Result {
  const hide = <Each extends Partial<CheckPlace>>(each: Each): Each => ({
    ...each,
    source: masked(each.source, secrets),
  });
  const hideAll = <Each extends CheckProblem>(each: Each): Each => ({
    ...hide(each),
    message: masked(each.message, secrets),
  });
  const hideIn = (findings: CheckFinding[]) => findings.map((each) => ({ ...hideAll(each), via: each.via.map(hide) }));
  const { findings, warnings, problems, checked, placeholders, skipped } = result;
  return {
    ...{ findings: hideIn(findings), warnings: hideIn(warnings), problems: problems.map(hideAll) },
    ...{ checked, ...masked({ placeholders, skipped }, secrets) },
  };
}

async function judge(path: string, run: Run): Promise<Result> {
  const { options, engine, inspection, seeded } = run;
  const driver = await driverFor(path);
  const notes: string[] = [];
  const base = options.base === undefined ? undefined : await buildBase(options.base, path, driver, run);
  if (options.base !== undefined && !base) notes.push('The base revision lacks this code, so all of it counts as new.');
  if (base?.reached.length === 0) notes.push('The base revision has no cluster or pool, so all count as new.');
  const inherited = inspection.objections.filter(({ level }) => level === 'error').length;
  if (inherited > 0) notes.push(`The base revision was taken as deployed, although it has refusals: ${inherited}.`);
  const baseWrites = inspection.writes;
  inspection.startAgain();

  const applied = await driver(path, WORKING_TREE, run);
  const writes = [...baseWrites, ...inspection.writes];
  const objections = await engine.transact((context) => [
    ...inspection.settled(context),
    ...comingEnds(applied.reached, writes, context),
  ]);
  // What the change deletes is declared in the base revision only.
  const locate: Applied['locate'] = (id, property) => applied.locate(id, property) ?? base?.locate(id, property);
  const traced = traceObjections(objections, { ...applied, locate }, options.rules);

  const problems = [...applied.problems, ...traced.problems];
  if (problems.length === 0 && applied.reached.length === 0 && !base?.reached.length) {
    problems.push({ message: 'The code makes no AKS cluster or pool, so there was nothing to check.' });
  }
  const touched = new Set([...applied.reached, ...(base?.reached ?? [])].map(({ documentKey }) => documentKey));
  for (const { id } of seeded.map((each) => each.id).filter(({ key }) => !touched.has(key)))
    notes.push(`No change was judged against the seed's ${id}, because the code does not name that cluster.`);
  const madeUp = [...inspection.placeholders.values()].map(({ id }) => id);
  return {
    ...traced,
    problems,
    checked: [...new Set(applied.reached.map((id) => locate(id)?.resource ?? id.id))].sort(),
    placeholders: [...new Set([...madeUp, ...applied.placeholders])].sort(),
    skipped: [...notes, ...applied.skipped, ...traced.skipped],
  };
}

async function inPrivateEmulator(path: string, asOf: string, options: CheckOptions): Promise<Result> {
  const inspection = new Inspection();
  const rules = Object.fromEntries(
    Object.entries(options.rules ?? {}).filter(([id]) => !OWN_WARNINGS.some(({ rule }) => rule === id)),
  );
  const { emulator, engine } = await startInspected({ asOf, rules, seed: options.seed, proxy: true }, inspection);
  const workFolder = realpathSync(mkdtempSync(join(tmpdir(), 'aks-emulator-check-')));
  try {
    const progress = (step: string) => options.onProgress?.(step);
    const seeded = await engine.transact(clustersIn);
    const result = await judge(path, { options, emulator, engine, inspection, seeded, workFolder, progress });
    return withoutSecrets(result, inspection.secrets);
  } catch (error) {
    if (!(error instanceof CannotCheck)) throw error;
    return withoutSecrets(stoppedBy({ message: error.message, ...error.place }), inspection.secrets);
  } finally {
    await emulator.close();
    await rm(workFolder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function runCheck(options: CheckOptions): Promise<CheckReport> {
  const { path = '.' } = options;
  const asOf = parseAsOf(options.asOf ?? 'latest');
  const result = existsSync(path)
    ? await inPrivateEmulator(realpathSync(path), asOf, options)
    : stoppedBy({ message: `There is no file or folder ${path}.` });
  const outcome = result.findings.length > 0 ? 'refused' : result.problems.length > 0 ? 'incomplete' : 'passed';
  return { outcome, asOf, ...result };
}
