import type { ResourceId } from '../../core/model/ids.js';
import { isClusterOrPool } from '../../core/providers/aks/model/resources.js';
import { relativePath } from '../../system/relative-paths.js';
import { CannotCheck, type Applied, type Run } from '../driver.js';
import { idBefore, replacementOf, unknownChangesIn } from './changes.js';
import { generatedIn, instancesIn, itemAt, readState, writeState, type Instance, type State } from './client/state.js';
import type { Change, Diagnostic } from './client/terraform.js';
import { modulesUnder } from './configuration/modules.js';
import { writeFiles } from './copy/folder.js';
import { UNMARKED_VALUES } from './copy/made-up-values.js';
import { rewrite, type CopiedFile } from './copy/rewrite.js';
import { roleOf } from './copy/roles.js';
import { requireHarmless } from './copy/safety.js';
import { select, type Selection } from './copy/selection.js';
import { failureOf } from './failures.js';
import { Lessons } from './lessons.js';
import type { Project } from './project.js';

const MAX_ATTEMPTS = 20;

/** Applies a copy of one revision again and again, until it works or nothing more can be learnt from its errors. */
export class Attempts {
  readonly lessons: Lessons;
  selection: Selection;
  /** By address. They stay when a later attempt has a stand-in for them. */
  readonly instances = new Map<string, Instance>();
  /** By the key of the id. */
  readonly replaced = new Map<string, Applied['replaced'][number]>();
  readonly deleted = new Map<string, { address: string; id: ResourceId }>();

  constructor(
    private readonly project: Project,
    private readonly run: Run,
    public state: State | undefined,
  ) {
    this.lessons = new Lessons(run.inspection);
    this.selection = select(project.root, this.lessons.failed);
  }

  async runAll(): Promise<void> {
    let files = await this.#writeCopy();
    this.run.progress('Installing the providers');
    await this.project.terraform.init();
    for (let count = 1; await this.#needsAnother(files, count); count++) {
      if (count === MAX_ATTEMPTS) throw new CannotCheck(`Terraform still failed after ${MAX_ATTEMPTS} attempts.`);
      this.selection = select(this.project.root, this.lessons.failed);
      files = await this.#writeCopy();
    }
  }

  async #writeCopy(): Promise<CopiedFile[]> {
    const { root, copy } = this.project;
    const { inspection, emulator } = this.run;
    const { imports, forms, ignored } = this.lessons;
    const modules = modulesUnder(root);
    const files = rewrite(this.selection, {
      ...{ subscription: emulator.subscriptionId, imports, forms, ignored },
      numberOf: (module) => modules.indexOf(module),
      pathOf: ({ folder, isDownloaded }) => relativePath(isDownloaded ? copy : root.folder, folder) || '.',
    });
    await requireHarmless(files);
    writeFiles(copy, files);
    for (const value of this.selection.standIns.size > 0 ? UNMARKED_VALUES : []) inspection.madeUpValues.add(value);
    return files;
  }

  async #needsAnother(files: CopiedFile[], count: number): Promise<boolean> {
    const { root, terraform, variables } = this.project;
    const { inspection, progress } = this.run;
    const learn = (errors: Diagnostic[], deleted: string[] = []) => {
      const failures = errors.map((error) => failureOf(error, { root, files, variables: variables.files }));
      return failures.length > 0 && this.lessons.learn(failures, this.selection, new Set(deleted));
    };
    if (this.state) writeState(terraform.stateFile, this.state, root, this.selection);

    progress(count === 1 ? 'Planning' : 'Planning again, to get past what failed');
    inspection.isReading = true;
    const plan = await terraform.plan(variables.args).finally(() => (inspection.isReading = false));
    if (plan.errors.length > 0) return learn(plan.errors);
    const changes = plan.changesExisting ? await terraform.changes() : [];
    if (changes.filter((change) => this.#ignoresUnknown(change)).length > 0) return true;
    for (const change of changes) this.#noteLoss(change);

    progress('Applying');
    const { errors } = await terraform.apply();
    this.state = readState(terraform.stateFile) ?? this.state;
    for (const instance of instancesIn(this.state, root)) this.instances.set(instance.address, instance);
    const deleted = changes.filter(({ actions }) => actions.join() === 'delete');
    return learn(
      errors,
      deleted.map((change) => idBefore(change).key),
    );
  }

  #ignoresUnknown(change: Change): boolean {
    const { inspection, options } = this.run;
    const item = itemAt(change.address, this.project.root);
    if (!item || !roleOf(item)) return false;
    const generated = options.seed === undefined ? [] : generatedIn(this.state);
    const unknown = { selection: this.selection, unmarked: inspection.madeUpValues, generated };
    return this.lessons.ignore(item, unknownChangesIn(change, item, unknown));
  }

  #noteLoss(change: Change): void {
    const { address, actions, replace_paths: paths } = change;
    const [id, item] = [idBefore(change), itemAt(address, this.project.root)];
    if (!actions.includes('delete') || !isClusterOrPool(id)) return;
    if (!actions.includes('create')) this.deleted.set(id.key, { address, id });
    else if (item) this.replaced.set(id.key, replacementOf({ id, item, address }, paths?.[0]));
  }
}
