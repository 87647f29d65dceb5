import type { CheckPlace } from './report-types.js';

/** The place of an offset in the text of a file. */
export function placeAt(file: string, text: string, offset: number): CheckPlace {
  const before = text.slice(0, offset).split('\n');
  const lineStart = offset - (before.at(-1)?.length ?? 0);
  const source = /.*/.exec(text.slice(lineStart))?.[0] ?? '';
  return { file, line: before.length, column: offset - lineStart + 1, source };
}

/** The offset of a line and a column, which both count from 1. */
export const offsetAt = (text: string, line: number, column = 1): number =>
  text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);

/** The text of a declaration, with the lines of comments right above it and the rest of its last line. */
export function withComments(text: string, start: number, end: number): string {
  const above = text.slice(0, start).split('\n').slice(0, -1);
  const comments = above.slice(above.findLastIndex((line) => !/^\s*(#|\/\/|\/?\*)/.test(line)) + 1);
  return [...comments, text.slice(start, end) + (/.*/.exec(text.slice(end))?.[0] ?? '')].join('\n');
}

/** The rules that comments in a text switch off, as in `# aks-emulator:ignore max-pods-immutable, vm-size-immutable`. */
export const ignoredIn = (text: string): string[] =>
  [...text.matchAll(/aks-emulator:\s*ignore[ \t=]+([a-z\d-]+(?:[ \t]*,[ \t]*[a-z\d-]+)*)/g)].flatMap(([, ids = '']) =>
    ids.split(/\s*,\s*/),
  );
