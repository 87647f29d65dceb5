export type Span = [start: number, end: number];

const LINE_WIDTH = 46;

/** Indented JSON in which a short list or object stays on one line, so that a body fits a projector. */
export function formatJson(value: unknown, indent = '', keyWidth = 0): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const members = Object.entries(value).map(([name, member]) => {
    const key = isList ? '' : `${JSON.stringify(name)}: `;
    return key + formatJson(member, `${indent}  `, key.length);
  });
  const [open, close] = isList ? ['[', ']'] : ['{', '}'];
  const line = isList || members.length === 0 ? open + members.join(', ') + close : `{ ${members.join(', ')} }`;
  if (members.length === 0 || (indent.length + keyWidth + line.length <= LINE_WIDTH && !line.includes('\n')))
    return line;
  return `${open}\n${members.map((member) => `${indent}  ${member}`).join(',\n')}\n${indent}${close}`;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\]]|[^\s"{}[\],:]+/g;

/** Where a property such as `properties.agentPoolProfiles[0].mode` stands in a JSON text. Like ARM, it ignores case. */
export function locateProperty(text: string, property: string): Span | undefined {
  if (!isJson(text)) return undefined;
  const tokens = [...text.matchAll(TOKEN)];
  const wanted = property.toLowerCase();
  let found: Span | undefined;
  let position = 0;
  const peek = () => tokens[position]?.[0];
  const offset = () => tokens[position]?.index ?? text.length;

  function readValue(path: string, start: number): void {
    const opening = peek();
    if (opening === '{' || opening === '[') {
      position += 1;
      for (let index = 0; peek() !== '}' && peek() !== ']'; index += 1) {
        const memberStart = offset();
        if (opening === '[') readValue(`${path}[${index}]`, memberStart);
        else readValue(`${path && `${path}.`}${readKey()}`, memberStart);
      }
    }
    if (path === wanted) found = [start, offset() + (peek()?.length ?? 0)];
    position += 1;
  }

  const readKey = () => (JSON.parse(tokens[position++]?.[0] ?? '""') as string).toLowerCase();

  readValue('', 0);
  return found;
}

/** Where a property stands in `after`, if it is not the same in `before`. */
export function locateChange(before: string, after: string, property: string): Span | undefined {
  const [old, next] = [locateProperty(before, property), locateProperty(after, property)];
  return old && next && before.slice(...old) === after.slice(...next) ? undefined : next;
}
