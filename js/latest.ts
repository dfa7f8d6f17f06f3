import type { Snapshot } from "./snapshot";

const areSame = (a: unknown[], b: unknown[]) => a.every((one, place) => Object.is(one, b[place]));

/** Wrap a function so that it runs again only when an argument differs from last time. */
export function latest<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (!last || !areSame(last.args, args)) last = { args, result: compute(...args) };
    return last.result;
  };
}

/** Wrap a function of the snapshot so that it runs again only when one of its inputs changes. */
export function derived<R>(inputs: (now: Snapshot) => unknown[], compute: (now: Snapshot) => R) {
  let current: Snapshot;
  const run = latest((..._inputs: unknown[]) => compute(current));
  return (now: Snapshot): R => {
    current = now;
    return run(...inputs(now));
  };
}
