// Turn a description into coordinates. roc_widget/panels/shapes.py does the same for print.

import { along, forward, inverse, type Scale, valueAt } from "../core/axis";
import { measure, type Row } from "../core/metrics";
import { clamp, defined, deviation, mean, range } from "../core/numbers";
import { Outcome } from "../core/outcome";
import { unpack } from "../core/packed";
import { type Axis, CROWD, type Mark, type Panel, SERIES } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { axisLabel } from "../wording/words";
import { barsOf, flaggedBars, outline } from "./bars";
import { fitted } from "./scales";
import { type Scales, type Shape, through } from "./surface";

const SAMPLES = 200;
/** Sources that are drawn as another one is, but where the review zone starts. */
const AT_REVIEW: Partial<Record<Mark["source"], Mark["source"]>> = {
  review_point: "point",
  review_rule: "rule",
  review_bars: "flagged_bars",
};
/** The sources that follow the threshold. The others change only with the settings. */
const MOVING = ["traced", "point", "points", "pinned", "guides", "rule", "flagged_bars"];

export const isMoving = ({ source }: Mark): boolean => MOVING.includes(AT_REVIEW[source] ?? source);

export function isShown({ when }: Mark, now: Snapshot): boolean {
  const { members, outcome, state, metrics, scenario } = now;
  const conditions: Record<string, boolean> = {
    few: members.length <= SERIES,
    many: members.length > SERIES,
    dozens: members.length > SERIES && members.length <= CROWD,
    of_all: members.length <= SERIES && !members.includes(state.selected),
    zone: outcome.hasZone,
    missed: Boolean(scenario.table.state.detector?.missed),
  };
  return when === null || (conditions[when] ?? [...state.overlays, ...metrics].includes(when));
}

export const isUsable = (panel: Panel, now: Snapshot): boolean =>
  !(panel.needs_probabilities && now.curve.notProbabilities);

const isWithin = (value: number, scale: Scale) => Math.abs(along(scale, value) - 0.5) <= 0.501;

const transformOf = ({ own, transform }: Axis, now: Snapshot) =>
  own ? now.curve.axes[own].transform : transform;

export function pairOf(panel: Panel, now: Snapshot, row: Row, y = panel.y.metric): Shape[number] {
  return [
    forward(transformOf(panel.x, now), measure(panel.x.metric, row)),
    forward(transformOf(panel.y, now), measure(y, row)),
  ];
}

export function scalesOf(panel: Panel, now: Snapshot): Scales {
  const lines = panel.marks.filter((mark) => mark.source === "curve" && mark.curve !== "lit");
  const pointsOf = (mark: Mark) =>
    curvesOf(panel, mark, now).flatMap((index) => curve(panel, mark, now, index));
  const [x, y] = [panel.x, panel.y].map((axis, side) => {
    const values = () => lines.flatMap(pointsOf).map((at) => at[side]);
    const scale = axis.own ? now.curve.axes[axis.own] : fitted(axis, values);
    return { ...scale, label: axisLabel(axis, panel.of_all_classes, now) };
  });
  return { x, y };
}

/** Against the threshold, only curves on the selected one's scale can be drawn. */
const isComparable = (panel: Panel, now: Snapshot, index: number) =>
  panel.x.metric !== "threshold" ||
  panel.needs_probabilities ||
  now.curves[index].family === now.curve.family;

function curvesOf(panel: Panel, mark: Mark, now: Snapshot): number[] {
  const which = mark.curve;
  if (!isShown(mark, now)) return [];
  if (which === null) return [now.state.selected];
  const isWanted = (index: number) =>
    which === "all" || index === (which === "lit" ? now.lit : which);
  return now.members.filter((index) => isWanted(index) && isComparable(panel, now, index));
}

export function shapeOf(panel: Panel, mark: Mark, now: Snapshot, scales: Scales): Shape {
  if (!isUsable(panel, now) || !isShown(mark, now)) return [];
  const [bottom, top] = scales.y.domain;
  // A line may run off the chart and is clipped there. A point must not sit at a false value.
  const room = top - bottom;
  const isHidden = (x: number, y: number) =>
    Number.isNaN(x) || (mark.kind === "points" && !isWithin(y, scales.y));
  const raw = curvesOf(panel, mark, now).flatMap((index, nth): Shape => {
    const line = unclipped(panel, mark, now, scales, index);
    return nth ? [[Number.NaN, Number.NaN], ...line] : line;
  });
  // With no labels there is nothing below, so the bars take the whole height.
  if (mark.of === "cases" && !now.scenario.table.labelled)
    for (const at of raw) at[1] = 2 * at[1] - 1;
  if (mark.kind === "area" && ["curve", "worst"].includes(mark.source))
    raw.push([raw[raw.length - 1][0], 0]);
  const shape: Shape = raw.map(([x, y]) => [
    clamp(x, ...scales.x.domain),
    isHidden(x, y) ? Number.NaN : clamp(y, bottom - room, top + room),
  ]);
  if (mark.source !== "curve") return shape;
  // Thousands of rows fall on the same pixels, and every vertex is painted again in each frame.
  const pixels = mark.curve === "all" && now.members.length > CROWD ? 24 : 1000;
  const pixel = (scale: Scale, position: number) => Math.round(along(scale, position) * pixels);
  const cells = shape.map(([x, y]) => pixel(scales.x, x) * 4096 + pixel(scales.y, y));
  return shape.filter((_, index) => cells[index] !== cells[index - 1]);
}

function unclipped(panel: Panel, mark: Mark, now: Snapshot, scales: Scales, index: number): Shape {
  const pair = (row: Row) => pairOf(panel, now, row);
  const { pinned, scenario, outcome } = now;
  const point = mark.source in AT_REVIEW ? outcome.ruleOut : withCost(outcome);
  switch (AT_REVIEW[mark.source] ?? mark.source) {
    case "curve": {
      const shape = curve(panel, mark, now, index);
      const isStraight = panel.x.metric === "threshold" || scales.x.transform === "linear";
      return isStraight ? shape : bent(shape, scales);
    }
    case "traced":
      return scenario.rows.slice(0, scenario.table.rowAt(point.threshold) + 1).map(pair);
    case "point":
      return [pair(point)];
    case "points":
      return now.members.map((member) => {
        const [x, y] = pair(withCost(now.outcomes[member]));
        return [x, isComparable(panel, now, member) ? y : Number.NaN];
      });
    case "pinned":
      return pinned ? [pair(withCost(pinned))] : [];
    case "guides": {
      const [x, y] = pair(point);
      const isDrawn = !Number.isNaN(x) && isWithin(y, scales.y);
      return isDrawn ? through([-Infinity, x, x], [y, y, scales.y.domain[0]]) : [];
    }
    case "rule":
      return scales.y.domain.map((y) => [forward(scales.x.transform, point.threshold), y]);
    case "series": {
      const [xs, ys] = now.curves[index].series[mark.of ?? ""]?.map(unpack) ?? [];
      return Array.from(xs ?? [], (x, nth) => [
        forward(scales.x.transform, x),
        // A rate of zero has no place on a log axis, whose lowest tick then reads "≤".
        clamp(forward(scales.y.transform, ys[nth]), ...scales.y.domain),
      ]);
    }
    case "ceiling": {
      const level = measure("recall", scenario.row(scenario.table.last));
      if (panel.x.metric === "recall") return through([level, level], scales.y.domain);
      return through(scales.x.domain, [level, level]);
    }
    case "diagonal":
      return through(scales.x.domain, scales.x.domain);
    case "bars":
      return outline(barsOf(now, mark.of ?? ""));
    case "flagged_bars":
      return outline(flaggedBars(now, mark.of ?? "", point));
    case "mean":
      return acrossCurves(panel, now).map(([x, y]) => [x, y]);
    case "spread": {
      const middle = acrossCurves(panel, now).filter(([x, , spread]) => !Number.isNaN(x + spread));
      const side = (sign: number): Shape =>
        middle.map(([x, y, spread]) => [x, clamp(y + sign * spread, ...scales.y.domain)]);
      return [...side(1), ...side(-1).reverse()];
    }
    default:
      return imagined(panel, mark, now, scales).map(pair);
  }
}

export const isOfCost = ({ x, y }: Panel): boolean => x.metric === "cost" || y.metric === "cost";

/** With a review zone, a threshold's cost is that of the whole policy. */
const withCost = (outcome: Outcome): Row => ({ ...outcome.ruleIn, cost: outcome.value("cost") });

function curve(panel: Panel, mark: Mark, now: Snapshot, index: number): Shape {
  const scenario = now.scenarios[index];
  const { table } = scenario;
  let rows = panel.x.metric === "threshold" ? scenario.rows : scenario.risingRows;
  if (panel.x.metric === "threshold" && table.complete) {
    // A row holds from its own score up to the next one.
    const { ends } = now.curves[index].axis;
    const [everything, nothing] = table.sign > 0 ? ends : [ends[1], ends[0]];
    const bounds = [nothing, ...table.thresholds.subarray(1), everything];
    rows = rows.flatMap((_, row) => [row, row + 1].map((end) => scenario.row(row, bounds[end])));
  }
  const { hasZone, ruleOut } = now.outcomes[index];
  if (hasZone && isOfCost(panel)) {
    const places = rows.length > table.last + 1 ? 2 : 1;
    rows = rows.map((row, nth) => {
      if ((row.threshold - ruleOut.threshold) * table.sign <= 0) return row;
      const ruleIn = { ...row, totals: table.totals(Math.floor(nth / places)) };
      return withCost(new Outcome(scenario, ruleIn, ruleOut));
    });
  }
  const shape = rows.map((row) => pairOf(panel, now, row, mark.of ?? panel.y.metric));
  if (!panel.steps) return shape;
  return shape.flatMap((at, row): Shape => (row ? [[shape[row - 1][0], at[1]], at] : [at]));
}

/** A tie is a straight line in the rates, so on a log axis it must bend. */
function bent(shape: Shape, { x: scale, y: { transform } }: Scales): Shape {
  const extra = range(SAMPLES).map((sample) => valueAt(scale, sample / SAMPLES));
  const rates = shape.map(([x]) => inverse(scale.transform, x));
  const rate = (row: number) => rates[row];
  return shape.flatMap((at, row): Shape => {
    const between: Shape = [];
    while (row && extra[0] < rate(row)) {
      const x = extra.shift() as number;
      const share = (x - rate(row - 1)) / (rate(row) - rate(row - 1));
      const [from, to] = [inverse(transform, shape[row - 1][1]), inverse(transform, at[1])];
      between.push([forward(scale.transform, x), forward(transform, from + share * (to - from))]);
    }
    return [...between, at];
  });
}

/** The rows of a model that guesses, is perfect, is worst, or flags all or none. */
function imagined(panel: Panel, { source }: Mark, { scenario }: Snapshot, { x }: Scales): Row[] {
  const { hasUnknown, detector } = scenario.table.state;
  const total = hasUnknown || detector ? { tp: NaN, fp: NaN } : scenario.table.total;
  const row = (recall: number, fpr: number, threshold = Number.NaN) =>
    scenario.price({ tp: recall * total.tp, fp: fpr * total.fp }, threshold);
  if (source === "perfect") return [row(0, 0), row(1, 0), row(1, 1)];
  return range(SAMPLES + 1).map((sample) => {
    const value = valueAt(x, sample / SAMPLES);
    const share = Math.max(x.transform === "linear" ? sample / SAMPLES : value, 1e-9);
    const rates: Record<string, [number, number]> = {
      random: [share, share],
      worst: [share, 1],
      everything: [1, 1],
      nothing: [0, 0],
    };
    return row(...rates[source], panel.x.metric === "threshold" ? value : undefined);
  });
}

/** Mean x, mean y and the standard deviation of y, at thresholds that all curves share. */
function acrossCurves(panel: Panel, now: Snapshot): number[][] {
  const scenarios = now.members.map((index) => now.scenarios[index]);
  const distinct = new Set(scenarios.flatMap(({ table }) => [...table.thresholds]));
  const all = Float64Array.from(distinct).sort();
  const picked = new Set(range(500).map((nth) => all[Math.floor((nth * (all.length - 1)) / 499)]));
  return [...picked].map((threshold) => {
    const rows = scenarios.map((one) => one.row(one.table.rowAt(threshold), threshold));
    const pairs = rows.map((row) => pairOf(panel, now, row));
    const [xs, ys] = [0, 1].map((side) => defined(pairs.map((at) => at[side])));
    return [mean(xs), mean(ys), deviation(ys)];
  });
}
