const segmentsOf = (path: string) => path.toLowerCase().split('/').filter(Boolean);

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment).toLowerCase();
  } catch {
    return segment;
  }
}

/** Wildcard matching that never backs up further than the last star, so no pattern is slow, as a RegExp could be. */
function matches(pattern: ArrayLike<string>, items: ArrayLike<string>, star: string, same: typeof sameSegment) {
  let [inPattern, afterStar, taken] = [0, -1, 0];
  for (let at = 0; at < items.length;) {
    const part = pattern[inPattern];
    if (part === star) [afterStar, taken] = [++inPattern, at];
    else if (part !== undefined && same(part, items[at] ?? '')) [inPattern, at] = [inPattern + 1, at + 1];
    else if (afterStar >= 0) [inPattern, at] = [afterStar, ++taken];
    else return false;
  }
  while (pattern[inPattern] === star) inPattern += 1;
  return inPattern === pattern.length;
}

const sameSegment = (pattern: string, segment: string): boolean => matches(pattern, segment, '*', (a, b) => a === b);

export const pathOf = (url: string): string => url.split('?', 1)[0] ?? '';

/** `*` stands for any part of one segment and `**` for any number of segments. Letter case and the query do not count. */
export const matchesPath = (pattern: string, url: string): boolean =>
  matches(segmentsOf(pattern), segmentsOf(pathOf(url)).map(decoded), '**', sameSegment);
