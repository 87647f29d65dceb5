/** Every eighth item of a long sweep, so that `npm test` stays quick. With `CI` set, all of them. */
export const sampleOf = <Item>(all: readonly Item[]): Item[] =>
  all.filter((_, index) => Boolean(process.env.CI) || index % 8 === 0);
