import type { Inspection } from '../core/check/inspection.js';
import type { ResourceId } from '../core/model/ids.js';
import type { Engine } from '../engine/engine.js';
import type { Emulator } from '../public-types.js';
import type { CheckOptions, CheckPlace, CheckProblem } from './report-types.js';

/** What a check gives to the code that drives one kind of client. */
export interface Run {
  options: CheckOptions;
  emulator: Emulator;
  engine: Engine;
  inspection: Inspection;
  /** The seed's clusters. Once a revision is deployed, the state no longer tells which they are. */
  seeded: { id: ResourceId; location: string }[];
  /** A private folder that lasts for the whole check, and so holds what the base revision leaves for the next. */
  workFolder: string;
  progress: (step: string) => void;
}

/** One revision of the user's code. */
export interface Revision {
  isBase: boolean;
  /** Where this revision has what is at an absolute path of the working tree. For the working tree, that same path. */
  pathOf: (path: string) => string;
  /** The name that a report gives to one of this revision's files. */
  nameOf: (file: string) => string;
}

/** Where a resource is declared. */
export interface Origin {
  /** As the code names it. */
  resource: string;
  /** The attribute that gives the property, or else the nearest block around it. */
  place: CheckPlace;
  via: CheckPlace[];
  /** The text of the declaration and of those calls, with the comments right above them. */
  text: string;
}

/** What came of deploying one revision to the emulator. */
export interface Applied {
  /** `property` is a path into the body of a request for that id, such as `properties.agentPoolProfiles[0].count`. */
  locate: (id: ResourceId, property?: string) => Origin | undefined;
  /** The clusters and pools that the code declares and the emulator now holds. */
  reached: ResourceId[];
  /** The resources that the client would delete and make again, and the attribute that forces it. */
  replaced: { id: ResourceId; origin: Origin; attribute?: string }[];
  /** Besides the resources that the inspection made up. */
  placeholders: string[];
  skipped: string[];
  /** There must be one for each cluster or pool that may not have been reached. */
  problems: CheckProblem[];
}

export const NOTHING_APPLIED: Applied = {
  ...{ locate: () => undefined, reached: [], replaced: [] },
  ...{ placeholders: [], skipped: [], problems: [] },
};

/** Deploys the code at an absolute path of the working tree, as `revision` has it. */
export type Driver = (path: string, revision: Revision, run: Run) => Promise<Applied>;

/** Stops a check that cannot go on. */
export class CannotCheck extends Error {
  constructor(
    message: string,
    readonly place?: CheckPlace,
  ) {
    super(message);
  }
}
