import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathInside } from '../../../system/relative-paths.js';

// A report names files from the current folder, and a code host names them from the top of the repository.

const real = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** With forward slashes. Undefined for a file outside the root. */
export const pathFrom = (root: string, file: string): string | undefined =>
  pathInside(real(root), resolve(real('.'), file));

/** The top of the git repository that holds the checked code. Without one, the current folder or else the code's. */
export function rootOf(path: string): string {
  const own = existsSync(path) && statSync(path).isDirectory() ? real(path) : dirname(real(path));
  for (let folder = own; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (folder === dirname(folder)) return pathFrom('.', own) === undefined ? own : real('.');
  }
}
