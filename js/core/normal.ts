/** The share of a standard normal above z, by Laplace's continued fraction and Taylor's series. */
export function above(z: number): number {
  if (z < 0) return 1 - above(-z);
  const density = densityAt(z);
  let value = z;
  if (z > 2) {
    for (let k = 80; k > 0; k--) value = z + k / value;
    return density / value;
  }
  for (let k = 3, term = z; k < 60; k += 2) {
    term *= (z * z) / k;
    value += term;
  }
  return 0.5 - density * value;
}

const densityAt = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** The z that has this share of a standard normal below it. */
export function deviate(share: number): number {
  if (share > 0.5) return -deviate(1 - share);
  if (share <= 0) return -Infinity;
  // A rough start (Abramowitz and Stegun, 26.2.22), then two of Halley's steps.
  const t = Math.sqrt(-2 * Math.log(share));
  let z = t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
  for (let step = 0; step < 2; step++) {
    const error = (above(z) - share) / densityAt(z);
    z += error / (1 - (z * error) / 2);
  }
  return -z;
}
