import { isAbsolute, relative, sep } from 'node:path';

/** With forward slashes on every platform. */
export const relativePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');

/** The same, but undefined for a path outside the folder. */
export function pathInside(folder: string, path: string): string | undefined {
  const inside = relativePath(folder, path);
  return inside.split('/')[0] === '..' || isAbsolute(inside) ? undefined : inside;
}
