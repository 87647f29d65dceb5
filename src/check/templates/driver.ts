import { parse } from 'node:path';
import { COMPARES_REGIONS } from '../../core/check/made-up.js';
import type { ErrorBody } from '../../core/formats/error-body.js';
import { ArmFailure } from '../../core/model/errors.js';
import { isClusterOrPool } from '../../core/providers/aks/model/resources.js';
import { asArmError } from '../../core/providers/deployments/model/errors.js';
import { readTemplate } from '../../core/providers/deployments/template/sections.js';
import { TemplateError } from '../../core/templates/index.js';
import { CannotCheck, NOTHING_APPLIED, type Applied, type Driver, type Run } from '../driver.js';
import type { CheckPlace } from '../report-types.js';
import { deploy } from './deployment.js';
import { describeError, gapOf, hasUnknownPools } from './gaps.js';
import { readInputs, type Inputs } from './inputs.js';
import { completed } from './parameters.js';
import { nearest } from './source/outline.js';
import { placeIn } from './source/source.js';
import { madeUpRegionOf, targetFor } from './target.js';
import { originOf, traceSteps, writerOf, type Traced } from './trace.js';

/** As az names a deployment. Both revisions use it, because templates make names from it. */
const deploymentNameOf = (path: string) =>
  parse(path)
    .name.replace(/[^\w.()-]/g, '-')
    .slice(0, 64);

function placeOfError({ json, source }: Inputs, target = ''): CheckPlace {
  const [, place, property = ''] = /^(resources(?:\[\d+\]|\.[^.[]+))\.?(.*)/.exec(target) ?? [];
  const declared = place === undefined ? undefined : source.declarationAt(place, json);
  return declared ? placeIn(declared.file, nearest(declared.outline, property).found.start) : source.placeOf(target);
}

const refused = (error: ErrorBody, inputs: Inputs) =>
  new CannotCheck(`The template cannot be deployed: ${describeError(error)}`, placeOfError(inputs, error.target));

async function parametersOf(inputs: Inputs) {
  try {
    const template = readTemplate(inputs.json);
    return completed(await inputs.valuesFor(template), template, inputs.source);
  } catch (error) {
    if (!(error instanceof TemplateError || error instanceof ArmFailure)) throw error;
    throw refused({ ...asArmError(error), details: [] }, inputs);
  }
}

/** Drops the objections that rest on what the check made up. */
function dropUncertain(all: Traced[], region: string | undefined, { inspection }: Run): void {
  const unknown = new Set(all.filter((each) => hasUnknownPools(each, inspection.writes)).map(({ id }) => id.key));
  inspection.objections = inspection.objections.filter(
    ({ id, rule }) => !unknown.has(id.key) && !(region && COMPARES_REGIONS.test(rule)),
  );
}

function gapsIn(all: Traced[], top: CheckPlace, { inspection }: Run): Pick<Applied, 'problems' | 'skipped'> {
  const gaps = all.flatMap((traced) => {
    const gap = gapOf(traced, inspection.writes);
    return gap ? { ...originOf(traced, gap.property ?? '', top), ...gap } : [];
  });
  return {
    problems: gaps
      .filter(({ isProblem }) => isProblem)
      .map(({ resource, text, place }) => ({ message: `${resource} ${text}`, ...place })),
    skipped: gaps
      .filter(({ isProblem }) => !isProblem)
      .map(({ resource, text, place }) => `${resource} (${place.file}:${place.line}) ${text}`),
  };
}

const isReached = ({ id, step }: Traced) =>
  step.action === 'Create' && step.status === 'Succeeded' && isClusterOrPool(id);

export const deployTemplate: Driver = async (path, revision, run) => {
  const inputs = await readInputs(path, revision, run);
  const { json, source } = inputs;
  const { parameters, placeholders, problems } = await parametersOf(inputs);
  if (problems.length > 0) return { ...NOTHING_APPLIED, skipped: inputs.notes, problems };
  const target = targetFor(json, source, run);
  run.progress('Deploying the template');
  const deployed = await deploy(deploymentNameOf(path), json, parameters, target, run);
  if (deployed.error) throw refused(deployed.error, inputs);

  const all = traceSteps(deployed.steps, json, source);
  const top = source.placeOf('');
  const region = madeUpRegionOf(target, json, run);
  dropUncertain(all, region, run);
  const gaps = gapsIn(all, top, run);
  return {
    locate(id, property = '') {
      const writer = writerOf(all, id, property);
      return writer && originOf(writer, property, top);
    },
    reached: all.filter(isReached).map(({ id }) => id),
    // Resource Manager never deletes a resource to change it. AKS refuses the change instead.
    replaced: [],
    placeholders: [
      ...placeholders,
      ...deployed.placeholders,
      ...(region ? [`the region ${region}, for want of --location`] : []),
    ],
    skipped: [...inputs.notes, ...gaps.skipped],
    problems: gaps.problems,
  };
};
