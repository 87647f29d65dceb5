import type { Json } from '../../../core/formats/json.js';
import type { Revision } from '../../driver.js';
import { offsetAt, placeAt, withComments } from '../../places.js';
import { readText } from '../../read-text.js';
import type { CheckPlace } from '../../report-types.js';
import { nearest, type Outline } from './outline.js';

export interface SourceFile {
  path: string;
  /** As a report names it. */
  name: string;
  /** With LF line ends. */
  text: string;
}

/** A resource or a module, as the user wrote it. */
export interface Declared {
  file: SourceFile;
  outline: Outline;
  symbol?: string;
  /** With its decorators. */
  extent: Outline;
  /** The declarations inside it. Their comments are not about it. */
  inner: Outline[];
  /** The source of the template that it deploys, if the user has it. */
  nested: () => Source | undefined;
}

/** The code behind one template. A `place` is a path into the template's JSON, such as `resources[2]`. */
export interface Source {
  /** `template` is that JSON. */
  declarationAt: (place: string, template: Json | undefined) => Declared | undefined;
  /** For what is no resource, such as `parameters.name`. */
  placeOf: (place: string) => CheckPlace;
}

export function readSourceFile(path: string, revision: Revision): SourceFile {
  const name = revision.nameOf(path);
  return { path, name, text: readText(path, name).replace(/\r\n?/g, '\n') };
}

export const placeIn = ({ name, text }: SourceFile, offset: number): CheckPlace => placeAt(name, text, offset);

export const placeAtLine = (file: SourceFile, line: number, column: number): CheckPlace =>
  placeIn(file, offsetAt(file.text, line, column));

/** A declaration with the comments above and after it, but not the code that shares its last line. */
function commented({ text }: SourceFile, { start, end }: Outline): string {
  const [after = ''] = /^[ \t,]*\/[/*].*/.exec(text.slice(end)) ?? [];
  const above = withComments(text.slice(0, start), start, start);
  return above + text.slice(start, end) + after;
}

export function textOf({ file, extent, inner }: Declared): string {
  const unindented = (span: Outline) => commented(file, span).replace(/^[ \t]+/gm, '');
  return inner.reduce((text, each) => text.replace(unindented(each), ''), unindented(extent));
}

/** A template that is written as data: a JSON file, or the `template` of a nested deployment. */
export function literalSource(file: SourceFile, template: Outline): Source {
  const at = (outline: Outline, path: string) => {
    const { found, rest } = nearest(outline, path);
    return rest === '' ? found : undefined;
  };
  return {
    placeOf: (place) => placeIn(file, nearest(template, place).found.start),
    declarationAt(place) {
      const outline = at(template, place);
      if (!outline) return undefined;
      const nested = at(outline, 'properties.template');
      const inner = [at(outline, 'resources'), nested].filter((each) => each !== undefined);
      return { file, outline, extent: outline, inner, nested: () => nested && literalSource(file, nested) };
    },
  };
}
