export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

export const defined = (values: number[]): number[] => values.filter((v) => !Number.isNaN(v));

export const mean = (values: number[]): number => sum(values) / values.length;

export function deviation(values: number[]): number {
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : Number.NaN;
}

/** The first index from `low` at which a test that stays true is true, or `high`. */
export function firstWhere(low: number, high: number, test: (index: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The number with the fewest digits from `a` to `b`, nearest to their middle. */
export function shortestBetween(a: number, b: number): number {
  const [low, high] = [Math.min(a, b), Math.max(a, b)];
  if (low <= 0 && high >= 0) return 0;
  const middle = low + (high - low) / 2;
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(middle.toPrecision(digits));
    if (low <= rounded && rounded <= high) return rounded;
  }
  return middle;
}

export const digitCount = (value: number): number =>
  value === 0 ? 0 : value.toExponential().replace(/e.*|\D/g, "").length;

/** Round to the precision of the scores, as NumPy 2 does before it compares. */
export function toPrecisionOf(bits: number, value: number): number {
  if (bits > 11) return bits === 24 ? Math.fround(value) : value;
  const unit = 2 ** Math.max(Math.floor(Math.log2(Math.abs(value))) - 10, -24);
  // Adding and removing a large number rounds halves to even.
  return (value / unit + 1.5 * 2 ** 52 - 1.5 * 2 ** 52) * unit;
}
