import type { Json } from '../../core/formats/json.js';
import { stepsOf } from '../../core/formats/paths.js';
import { parseId, type ResourceId } from '../../core/model/ids.js';
import { isDeployment, type Step } from '../../core/providers/deployments/model/deployment.js';
import { afterProviders } from '../../core/providers/deployments/model/names.js';
import { field } from '../../core/providers/deployments/template/sections.js';
import type { Origin } from '../driver.js';
import type { CheckPlace } from '../report-types.js';
import { nearest } from './source/outline.js';
import { placeIn, textOf, type Declared, type Source } from './source/source.js';

/** A step of the deployment, or of one nested in it. */
export interface Traced {
  step: Step;
  id: ResourceId;
  /** Its declaration in the template's JSON. */
  json: Json | undefined;
  /** Undefined if the user does not have its source, as in a module from a registry. */
  declared: Declared | undefined;
  /** The step that deploys its template. */
  caller: Traced | undefined;
}

const jsonAt = (template: Json | undefined, place: string) =>
  stepsOf(place).reduce((json, name) => (Array.isArray(json) ? json[Number(name)] : field(json, name)), template);

export function traceSteps(steps: Step[], template: Json | undefined, source?: Source, caller?: Traced): Traced[] {
  return steps.flatMap((step) => {
    const { place = '', nested } = step;
    const [json, declared] = [jsonAt(template, place), source?.declarationAt(place, template)];
    const traced = { step, id: parseId(step.id), json, declared, caller };
    return [
      traced,
      ...(nested ? traceSteps(nested, jsonAt(json, 'properties.template'), declared?.nested(), traced) : []),
    ];
  });
}

/** The step and its callers, innermost first. */
const chainOf = (traced: Traced | undefined): Traced[] => (traced ? [traced, ...chainOf(traced.caller)] : []);

function labelOf({ step: { place = '', copyIndex }, id, declared }: Traced): string {
  const symbol = declared?.symbol ?? /^resources\.([^.[]+)$/.exec(place)?.[1];
  if (symbol !== undefined) return copyIndex === undefined ? symbol : `${symbol}[${copyIndex}]`;
  if (!id.id) return place;
  return isDeployment(id) ? id.name : afterProviders(id.id).replace(/^Microsoft\.\w+\//i, '');
}

/** `fallback` is the place if no declaration on the way is known. */
export function originOf(traced: Traced, property: string, fallback: CheckPlace): Origin {
  const chain = chainOf(traced);
  const declarations = chain.flatMap(({ declared }) => declared ?? []);
  const [place = fallback, ...via] = declarations.map((each) =>
    placeIn(each.file, nearest(each.outline, each === traced.declared ? property : '').found.start),
  );
  return { resource: chain.map(labelOf).reverse().join(' > '), place, via, text: declarations.map(textOf).join('\n') };
}

/** Several modules may write one resource. Of those that spell out the most of a property's path, the last one. */
export function writerOf(all: Traced[], { key }: ResourceId, property: string): Traced | undefined {
  const unfound = ({ declared }: Traced) => (declared ? nearest(declared.outline, property).rest : property).length;
  return all
    .filter(({ id, step }) => id.key === key && step.action === 'Create')
    .sort((a, b) => unfound(b) - unfound(a))
    .at(-1);
}
