import assert from "node:assert/strict";
import { test } from "node:test";
import { Table } from "../core/table";

const table = (complete, thresholds, tp, fp, bits = 53) =>
  new Table({
    sign: 1,
    bits,
    complete,
    everything: 0,
    cases: 0,
    thresholds: Float64Array.from(thresholds),
    columns: { tp: Float64Array.from(tp), fp: Float64Array.from(fp) },
  });
const thinned = table(
  false,
  [1, 0.8, 0.7, 0.512, 0.51, 0],
  [0, 5, 5, 7, 8, 9],
  [0, 1, 1, 4, 6, 20],
);

test("a thinned table knows only its kept thresholds and the empty gaps between them", () => {
  const rows = [2, 0.9, 0.8, 0.75, 0.6, 0.51, -1].map((threshold) => thinned.exactRow(threshold));
  assert.deepEqual(rows, [0, undefined, 1, 1, undefined, 4, 5]);
});

test("a drag takes the shortest threshold that is known", () => {
  assert.equal(thinned.shortestWithin(0.495, 0.515), 0.51);
  assert.equal(thinned.shortestWithin(0.64, 0.66), 0.7);
});

test("a drag avoids a threshold that only float32 rounding lets flag its score", () => {
  const scores = [1, 0.36, 0.35, 0.34].map(Math.fround);
  const rounded = table(true, scores, [0, 1, 2, 2], [0, 0, 0, 1], 24);
  assert.equal(rounded.shortestWithin(0.3495, 0.3505), 0.3497);
  assert.equal(rounded.shortestWithin(0.3595, 0.3605), 0.36);
});

test("steps visit every row, even between neighbouring floats, and stop at the ends", () => {
  const complete = table(true, [1, 0.9, 0.1 + 0.2, 0.3], [0, 1, 2, 2], [0, 0, 0, 1]);
  const visited = [1];
  for (let next = complete.step(1, -1); next !== undefined; next = complete.step(next, -1))
    visited.push(next);
  assert.deepEqual(visited, [1, 0.6, 0.1 + 0.2, 0]);
  assert.deepEqual(
    [thinned.step(0.8, -1), thinned.step(0.6, 1), thinned.step(1, 1)],
    [0.512, 0.7, undefined],
  );
});
