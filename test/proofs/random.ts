export const numberFrom = (variable: string, usual: number) => Number(process.env[variable] ?? usual);

export const SEED = numberFrom('PROOF_SEED', 1);

/** The same choices for the same seed and stream, from a counter that is run through an integer hash. */
export function randomOf(stream: number) {
  let counter = Math.imul(SEED, 0x2c1b3c6d) ^ Math.imul(stream, 0x297a2d39);
  function fraction() {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
  const below = (limit: number) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)]!,
  };
}

export type Random = ReturnType<typeof randomOf>;
