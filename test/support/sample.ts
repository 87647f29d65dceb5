// `npm test` runs a part of each long sweep, so that it stays quick. With `CI` set, it runs all of it.

export const isWhole = Boolean(process.env.CI);

/** Every eighth item, counted from the last, which is often the newest. */
export const sampleOf = <Item>(all: readonly Item[]): Item[] =>
  all.filter((_, index) => isWhole || (all.length - 1 - index) % 8 === 0);

/** For a property test. */
export const runsOf = (count: number): number => (isWhole ? count : Math.ceil(count / 4));
