import { along, type Scale, type Tick } from "../core/axis";
import { compact, rounded } from "../core/format";
import { range } from "../core/numbers";
import type { Axis } from "../core/protocol";

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => power * multiple >= least * (1 - 1e-9)) ?? 10);
}

/** Give an axis without a range one that covers these values and zero. */
export function fitted(axis: Axis, values: () => number[]): Scale {
  const { transform, domain, ticks, floor } = axis;
  if (domain) return { transform, domain, ticks };
  let [low, high] = [0, 0];
  for (const value of values().filter(Number.isFinite))
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (high === 0 && (low === 0 || floor !== null)) high = 1;
  if (floor !== null) low = -floor * high;
  const step = roundStep((high - low) / 5);
  const first = floor === null ? Math.floor(low / step + 1e-9) : Math.ceil(low / step);
  const steps = range(Math.ceil(high / step - 1e-9) - first + 1);
  const places = steps.map((nth) => rounded((first + nth) * step));
  const marks = places.map((place): Tick => [place, compact(place)]);
  const start = floor === null ? places[0] : low;
  return { transform, domain: [start, Math.max(...places)], ticks: marks };
}

/** Blank the labels that would touch a neighbour, or run `spare` letters past the right end. */
export function thinned<S extends Scale>(scale: S, letters: number, spare: number): S {
  let taken = -Infinity;
  const ticks = scale.ticks.map(([position, label]): Tick => {
    const [middle, half] = [along(scale, position) * letters, label.length / 2];
    if (!label || middle - half < taken + 0.5 || middle + half > letters + spare)
      return [position, ""];
    taken = middle + half;
    return [position, label];
  });
  return { ...scale, ticks };
}
