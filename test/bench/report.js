export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Takes each measurement once per round, so that a change in the machine's load hits all alike. Gives the medians. */
export async function interleaved(rounds, measurements) {
  const samples = {};
  for (let round = 0; round < rounds; round++) {
    for (const measure of measurements) {
      for (const [name, value] of Object.entries(await measure(round))) (samples[name] ??= []).push(value);
    }
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export const figure = (value, unit) =>
  `${value.toLocaleString('en-US', { maximumSignificantDigits: 3 })}${unit && ` ${unit}`}`;

/** One row of a Markdown table. A missed target makes the run fail. */
export function row(measure, ours, yardstick, target = '', isMet = true) {
  if (!isMet) process.exitCode = 1;
  console.log(`| ${measure} | ${ours} | ${yardstick} | ${target}${isMet ? '' : ', **missed**'} |`);
}

export function ratioRow(measure, ours, yardstick, unit, { atMost, atLeast } = {}) {
  const ratio = ours / yardstick;
  const bound = atMost ? ` (≤ ${atMost}×)` : atLeast ? ` (≥ ${atLeast}×)` : '';
  const isMet = ratio <= (atMost ?? Infinity) && ratio >= (atLeast ?? 0);
  row(measure, figure(ours, unit), figure(yardstick, unit), `${ratio.toFixed(2)}×${bound}`, isMet);
}
