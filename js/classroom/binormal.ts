// The playground's two normal classes. roc_widget/classroom/binormal.py draws the same sample.
import { averagePrecision, equalErrorRate, rocArea } from "../core/areas";
import type { ScoreAxis, Tick } from "../core/axis";
import { decimal } from "../core/format";
import { above } from "../core/normal";
import { clamp, range, shortestBetween } from "../core/numbers";
import type { CurveState, Dials, TableState } from "../core/protocol";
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

const standardNormal = (count: number, stream: number): number[] =>
  range(count).map(
    (nth) =>
      Math.sqrt(-2 * Math.log(uniform(stream, 2 * nth))) *
      Math.cos(2 * Math.PI * uniform(stream, 2 * nth + 1)),
  );

/** A sample always has both classes. */
export const positivesIn = (n: number, prevalence: number): number =>
  clamp(Math.floor(n * prevalence + 0.5), 1, n - 1);

/** The negatives' and the positives' scores. */
function sample({ separation, spread, prevalence, n }: Dials, seed: number): number[][] {
  const positives = positivesIn(n, prevalence);
  const classes = [
    standardNormal(n - positives, 2 * seed),
    standardNormal(positives, 2 * seed + 1).map((z) => separation + spread * z),
  ];
  return classes.map((scores) => scores.map((score) => Math.floor(score * 1000 + 0.5) / 1000 || 0));
}

function tableOf(classes: number[][]): TableState {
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
  return {
    sign: 1,
    bits: 53,
    complete: true,
    labelled: null,
    hasUnknown: false,
    detector: null,
    thresholds,
    everything,
    cases: tp[tp.length - 1] + fp[fp.length - 1],
    columns: { tp, fp },
    isWeighted: false,
    bySide: false,
    isFair: true,
    penalties: null,
    costSigns: {},
  };
}

/** Wide and steady, so that the classes are seen to move and the axis is not. */
function axisOf({ separation, spread }: Dials, table: Table): ScoreAxis {
  const even = (value: number) => 2 * Math.sign(value) * Math.ceil(Math.abs(value) / 2);
  const low = even(Math.min(-4, separation - 3 * spread));
  const high = even(Math.max(6, separation + 3 * spread));
  const [step, stride] = high - low > 14 ? [0.5, high - low > 22 ? 4 : 2] : [0.25, 2];
  const ticks = range((high - low) / 2 + 1).map(
    (nth): Tick => [low + 2 * nth, `${low + 2 * nth}`.replace("-", "−")],
  );
  return {
    transform: "linear",
    domain: [low, high],
    ticks: ticks.filter(([position]) => position % stride === 0),
    ends: [
      Math.min(low, table.shortThreshold(table.last)),
      Math.max(high, table.shortThreshold(0)),
    ],
    edges: range((high - low) / step - 1).map((nth) => low + (nth + 1) * step),
    bar_width: 0,
  };
}

export function drawCurve(settings: Dials, seed: number, rateAxes: CurveState["axes"]): CurveState {
  const { separation, spread, n } = settings;
  const state = tableOf(sample(settings, seed));
  const table = new Table(state);
  const { rows } = new Scenario(table, UNIT_COSTS, null, false);
  const steps = range(81).map((nth) => nth / 10 - 4);
  const thresholds = Float64Array.from([...steps, ...steps.map((z) => separation + spread * z)])
    .sort()
    .reverse();
  const [fpr, recall] = [
    thresholds.map(above),
    thresholds.map((t) => above((t - separation) / spread)),
  ];
  const axis = axisOf(settings, table);
  const share = table.total.tp / n;
  const precision = recall.map(
    (found, nth) => (share * found) / (share * found + (1 - share) * fpr[nth]),
  );
  return {
    id: "None",
    name: "",
    shortName: "",
    table: state,
    axis,
    axes: { ...rateAxes, scores: axis },
    family: 0,
    series: { true_roc: [fpr, recall], true_pr: [recall, precision] },
    words: ["positive", "negative"],
    definition: "",
    provenance: null,
    scoreName: "score",
    levels: null,
    clusters: null,
    eer: equalErrorRate(rows),
    notProbabilities: "these scores are in standard deviations",
    auc: rocArea(rows),
    aucInterval: null,
    aucNote: `true ${decimal(above(-separation / Math.hypot(1, spread)))}`,
    averagePrecision: averagePrecision(rows),
    prevalenceRange: null,
    brier: null,
    notes: [],
  };
}
