// The playground's two normal classes. roc_widget/classroom/binormal.py draws the same sample.

import { averagePrecision, equalErrorRate, rocArea } from "../core/areas";
import type { ScoreAxis } from "../core/axis";
import { count, decimal } from "../core/format";
import { above } from "../core/normal";
import { clamp, range, shortestBetween } from "../core/numbers";
import type { CurveState, Dials } from "../core/protocol";
import { Scenario, UNIT_COSTS } from "../core/scenario";
import { Table } from "../core/table";

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return (second ^ (second >>> 16)) >>> 0;
}

/** The nth number of a seeded stream, between 0 and 1. */
export const uniform = (stream: number, nth: number): number =>
  (scramble((scramble(stream ^ 0x9e3779b9) + nth) >>> 0) + 0.5) / 2 ** 32;

function standardNormal(count: number, stream: number): number[] {
  const radius = (nth: number) => Math.sqrt(-2 * Math.log(uniform(stream, 2 * nth)));
  return range(count).map(
    (nth) => radius(nth) * Math.cos(2 * Math.PI * uniform(stream, 2 * nth + 1)),
  );
}

/** A sample always has both classes. */
export const positivesIn = (n: number, prevalence: number): number =>
  clamp(Math.floor(n * prevalence + 0.5), 1, n - 1);

/** The negatives' and the positives' scores. */
function sample({ separation, spread, prevalence, n }: Dials, seed: number): number[][] {
  const positives = positivesIn(n, prevalence);
  const shifted = standardNormal(positives, 2 * seed + 1).map((z) => separation + spread * z);
  const classes = [standardNormal(n - positives, 2 * seed), shifted];
  return classes.map((scores) => scores.map((score) => Math.floor(score * 1000 + 0.5) / 1000 || 0));
}

function tableOf(classes: number[][]) {
  const scores = Float64Array.from(new Set(classes.flat())).sort().reverse();
  const [fp, tp] = classes.map((members) => {
    const sorted = Float64Array.from(members).sort().reverse();
    let flagged = 0;
    return Float64Array.from([Infinity, ...scores], (score) => {
      while (sorted[flagged] >= score) flagged++;
      return flagged;
    });
  });
  const [top, bottom] = [scores[0], scores[scores.length - 1]];
  const reach = top / 10 - bottom / 10;
  const thresholds = Float64Array.from([shortestBetween(top + 1e-9, top + reach), ...scores]);
  const everything = shortestBetween(bottom, bottom - reach);
  return { thresholds, everything, cases: classes.flat().length, columns: { tp, fp } };
}

/** Wide and steady, so that the classes are seen to move and the axis is not. */
function axisOf({ separation, spread }: Dials, table: Table): ScoreAxis {
  const even = (value: number) => 2 * Math.sign(value) * Math.ceil(Math.abs(value) / 2);
  const low = even(Math.min(-4, separation - 3 * spread));
  const high = even(Math.max(6, separation + 3 * spread));
  const [step, stride] = high - low > 14 ? [0.5, high - low > 22 ? 4 : 2] : [0.25, 2];
  const places = range((high - low) / stride + 1).map(
    (nth) => (Math.ceil(low / stride) + nth) * stride,
  );
  const [everything, nothing] = [table.last, 0].map((row) => table.shortThreshold(row));
  return {
    transform: "linear",
    domain: [low, high],
    ticks: places.filter((place) => place <= high).map((place) => [place, count(place)]),
    ends: [Math.min(low, everything), Math.max(high, nothing)],
    edges: range((high - low) / step - 1).map((nth) => low + (nth + 1) * step),
    bar_width: 0,
  };
}

/** `blank` has all that the samples have in common. */
export function drawCurve(settings: Dials, seed: number, blank: CurveState): CurveState {
  const { separation, spread, n } = settings;
  const state = { ...blank.table, ...tableOf(sample(settings, seed)) };
  const table = new Table(state);
  const { rows } = new Scenario(table, UNIT_COSTS, null, false);
  const steps = range(81).map((nth) => nth / 10 - 4);
  const thresholds = Float64Array.from([...steps, ...steps.map((z) => separation + spread * z)]);
  const fpr = thresholds.sort().reverse().map(above);
  const recall = thresholds.map((t) => above((t - separation) / spread));
  const [axis, { tp }] = [axisOf(settings, table), table.total];
  const precision = recall.map((found, nth) => (tp * found) / (tp * found + (n - tp) * fpr[nth]));
  return {
    ...blank,
    table: state,
    axis,
    axes: { ...blank.axes, scores: axis },
    series: { true_roc: [fpr, recall], true_pr: [recall, precision] },
    eer: equalErrorRate(rows),
    auc: rocArea(rows),
    aucNote: `true ${decimal(above(-separation / Math.hypot(1, spread)))}`,
    averagePrecision: averagePrecision(rows),
  };
}
