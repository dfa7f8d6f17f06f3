// The phrases that several views share.
import { count, intervalText, isCount, metricValue, signed, span } from "../core/format";
import { CELLS, type Cell, cellsOf, flagged, GOALS } from "../core/metrics";
import type { Outcome } from "../core/outcome";
import { type Axis, RULE_OUT, ZONE_LABELS } from "../core/protocol";
import type { Table } from "../core/table";
import { isVague, type Snapshot } from "../snapshot";

export const CELL_NAMES = {
  tp: "True positive",
  fp: "False positive",
  fn: "False negative",
  tn: "True negative",
  review_positive: "Reviewed positive",
  review_negative: "Reviewed negative",
};

export const labelOf = (metric: string, now: Snapshot): string =>
  (now.overview && now.state._data.classes?.labels[metric]) ||
  now.state._labels[metric] ||
  ZONE_LABELS[metric] ||
  GOALS[metric].label;

/** With a review zone, a metric says which end it speaks for. */
export function tileLabel(metric: string, now: Snapshot): string {
  const isOfBoth = !now.outcome.hasZone || metric in ZONE_LABELS || metric === "cost";
  // The word joiner keeps a line from breaking at the hyphen.
  const end = `rule-\u2060${RULE_OUT.includes(metric) ? "out" : "in"}`;
  return labelOf(metric, now) + (isOfBoth ? "" : ` (${end})`);
}

/** A label as it stands inside a sentence; names and initials keep their capitals. */
export const inSentence = (label: string): string =>
  label.replace(/^[A-Z](?=[a-z]+( |$))/, (first) => first.toLowerCase());

export const named = (metric: string, now: Snapshot): string => inSentence(labelOf(metric, now));

/** A long name loses its middle, since names often differ only at the end. */
export function shortened(name: string, most: number): string {
  const letters = [...name];
  const kept = [...letters.slice(0, most >> 1), "…", ...letters.slice(1 - (most >> 1))];
  return letters.length > most ? kept.join("") : name;
}

/** A right-to-left name would otherwise reorder the words and numbers around it. */
export const isolated = (name: string): string =>
  /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;

/** The least suspicious of the named levels that a threshold flags, if there is one. */
export function levelAt({ curve: { levels }, scenario }: Snapshot, at: number): string | undefined {
  if (!levels) return undefined;
  if (scenario.table.sign > 0) return levels[Math.max(Math.ceil(at), 0)];
  return levels[Math.min(Math.floor(at), levels.length - 1)];
}

/** A threshold as people say it, which for named levels is not a number. */
export function thresholdText(now: Snapshot, threshold: number): string {
  const level = levelAt(now, threshold);
  return level === undefined ? `${threshold}` : `“${isolated(level)}”`;
}

/** What to call the cases that are flagged, and the rest. */
export const sideNames = ({ overview, curve }: Snapshot): string[] =>
  overview ? ["answered", "set aside"] : curve.words.map((word) => `predicted ${isolated(word)}`);

/** A figure, unless the teacher has hidden them. */
export const masked = (now: Snapshot, text: string): string =>
  now.state.hide_numbers ? "?" : text;

/** A cell's name, or none, stands for a number of cases. */
const isCases = (name: string) => /^([tf][pn])?$/.test(name);

/** The range that stands in place of an estimate that says too little, or else nothing. */
export function rangeText(name: string, outcome: Outcome): string {
  const ends = name ? outcome.rangeIfVague(name) : null;
  if (!ends) return "";
  const [low, high] = ends.map(Math.round);
  return isCases(name) ? span(count(low), count(high)) : intervalText(name, ends);
}

/** "≈" where a figure rests on few labels, on rescaled counts, or on averaged weights or costs. */
export function about(metric: string, ...outcomes: Outcome[]): string {
  if (outcomes.some(({ scenario }) => scenario.table.labelled !== null)) {
    const cells = metric && metric !== "auc" ? cellsOf(metric) : CELLS;
    return outcomes.some((one) => one.isEstimate(cells, one.endFor(metric))) ? "≈" : "";
  }
  const bit = metric === "cost" ? 2 : Number(metric !== "auc");
  const isRough = ({ ruleIn, ruleOut, scenario }: Outcome) =>
    (ruleIn.totals.rough | ruleOut.totals.rough) & bit ||
    (scenario.prevalence !== null && (isCount(metric) || isCases(metric)));
  return outcomes.some(isRough) ? "≈" : "";
}

/** An estimated number of cases is a whole number too. */
const whole = ({ scenario }: Snapshot, value: number) =>
  count(scenario.table.labelled ? Math.round(value) : value);

/** The value of a metric or a cell with its mark, unless the teacher has hidden it. */
export function figure(now: Snapshot, metric: string, value: number, ...outcomes: Outcome[]) {
  const behind = outcomes.length ? outcomes : [now.outcome];
  const text = isCases(metric) ? whole(now, value) : metricValue(metric, value);
  const mark = Number.isNaN(value) ? "" : about(metric, ...behind);
  return masked(now, (behind.length === 1 && rangeText(metric, behind[0])) || mark + text);
}

export const cases = (now: Snapshot, value: number): string => figure(now, "", value);

/** How far a figure is from the pin's. */
export function changeFromPin(now: Snapshot, metric: string, read: (one: Outcome) => number) {
  const { pinned } = now;
  if (!pinned) return "";
  const isOpen = rangeText(metric, now.outcome) || rangeText(metric, pinned);
  const change = isOpen ? Number.NaN : read(now.outcome) - read(pinned);
  const mark = Number.isNaN(change) ? "" : about(metric, now.outcome, pinned);
  const text = isCases(metric) ? whole(now, change) : metricValue(metric, change);
  return masked(now, mark + signed(text));
}

/** The outcome in plain words. Every second piece is a figure to stress. */
export function sentence(now: Snapshot): string[] {
  if (now.awaited !== null)
    return [`Waiting for Python to count${now.outcome.hasZone ? "" : ` at ${now.awaited}`}…`];
  const { threshold, tp, fp, fn, tn } = now.point;
  const [positive, negative] = now.curve.words.map(isolated);
  const n = (value: number) => cases(now, value);
  const cell = (name: Cell) => figure(now, name, now.outcome.endFor(name)[name]);
  const opening = `At ${thresholdText(now, threshold)}, `;
  if (now.overview) {
    const answered = `${n(tp + fp)} of ${n(tp + fp + fn + tn)}`;
    const start = `${opening}the model answers `;
    return [start, answered, " cases and gets ", n(fp), " of those wrong."];
  }
  const { same_rows: isModel, layout, are_labels } = now.kind;
  const where = isModel ? `${now.curve.name} ` : "the model ";
  const isPart = layout !== "single" && !isModel && now.members.includes(now.state.selected);
  const within = isPart ? ` ${are_labels ? "of" : "in"} ${now.curve.name}` : "";
  const finds = (caught: string, kind: string, among: string) => [
    `${opening}${where}finds `,
    caught,
    `${kind}${within} and raises `,
    cell("fp"),
    among,
  ];
  const alarms = Math.round(fp) === 1 && !now.state.hide_numbers ? "false alarm" : "false alarms";
  const { detector } = now.scenario.table.state;
  if (detector) {
    const rate = figure(now, "fp_per_unit", now.outcome.value("fp_per_unit"));
    const each = detector.units ? `, or ${rate} per ${isolated(detector.unit)}` : "";
    return finds(`${n(tp)} of ${count(tp + fn)}`, "", ` ${alarms}${each}.`);
  }
  if (isVague(now) || rangeText("recall", now.outcome)) {
    const exact = (metric: string) => figure(now, metric, now.outcome.value(metric));
    const reviews = now.outcome.hasZone ? ` ${exact("reviewed")} more go to review.` : "";
    const isKnown = tp + fp || (flagged(now.point) && rangeText("tp", now.outcome));
    const known = isKnown ? `, and ${cell("tp")} of those are ${positive}` : "";
    const flags = `${exact("flagged")} of ${count(now.scenario.total)}`;
    return [`${opening}${where}flags `, flags, ` cases${within}${known}.${reviews}`];
  }
  if (now.outcome.hasZone) {
    const out = now.outcome.ruleOut;
    return [
      `From ${thresholdText(now, out.threshold)} to just short of ${thresholdText(now, threshold)}, `,
      figure(now, "reviewed", now.outcome.value("reviewed")),
      ` of the cases${within} go to review. Of the rest, ${where}calls `,
      figure(now, "flagged", tp + fp),
      ` ${positive} (${cell("fp")} wrongly) and `,
      figure(now, "flagged", out.fn + out.tn),
      ` ${negative} (${cell("fn")} wrongly).`,
    ];
  }
  const total = (value: number) => about("", now.outcome) + whole(now, value);
  if (!(tp + fn && fp + tn) && !now.scenario.table.labelled) {
    const [some, all, word] = tp + fn ? [tp, tp + fn, positive] : [fp, fp + tn, negative];
    return [`${opening}${where}flags `, `${n(some)} of ${total(all)}`, ` ${word} cases${within}.`];
  }
  const among = ` ${alarms} among ${total(fp + tn)} ${negative} ones.`;
  return finds(`${cell("tp")} of ${total(tp + fn)}`, ` ${positive} cases`, among);
}

/** The metrics that can be chosen. Among all classes, some are only other names. */
export const offered = (names: string[], { overview, state, outcome }: Snapshot): string[] =>
  names.filter((name) => {
    const { classes, unknown } = state._data;
    if (name in ZONE_LABELS) return outcome.hasZone;
    const needs = name === "eer" ? "fpr" : name;
    return !(unknown.includes(needs) || (overview && classes?.aliases[name]));
  });

export const neverProposed = ({ total, state }: Table): string =>
  `${count(state.detector?.missed ?? 0)} of ${count(total.tp)} ${state.detector?.missed === 1 ? "was" : "were"} never proposed`;

/** An axis takes the user's name for its metric. A class's own ROC is not about answering. */
export function axisLabel({ metric, label, own }: Axis, ofAllClasses: boolean, now: Snapshot) {
  const { _labels, _data } = now.state;
  const ofOverview = ofAllClasses ? {} : { ..._labels, ..._data.classes?.labels };
  const labels: Record<string, string | undefined> = now.overview ? ofOverview : _labels;
  const isClinical =
    metric === "fpr" && labels.recall === "Sensitivity" && !now.metrics.includes("fpr");
  const name = isClinical ? "1 − specificity" : labels[metric];
  return name && own === "log_rates" ? `${name} (log)` : (name ?? label);
}
