// The phrases that several views share.
import { count } from "../core/format";
import { GOALS } from "../core/metrics";
import type { Point, Snapshot } from "../snapshot";

export const CELL_NAMES = {
  tp: "True positive",
  fp: "False positive",
  fn: "False negative",
  tn: "True negative",
};

export const labelOf = (metric: string, now: Snapshot): string =>
  (now.overview && now.state._data.classes?.labels[metric]) ||
  now.state._labels[metric] ||
  GOALS[metric].label;

/** A label as it stands inside a sentence; names and initials keep their capitals. */
export const inSentence = (label: string): string =>
  label.replace(/^[A-Z](?=[a-z]+( |$))/, (first) => first.toLowerCase());

/** A long name loses its middle, since names often differ only at the end. */
export function shortened(name: string, most: number): string {
  const letters = [...name];
  return letters.length > most
    ? [...letters.slice(0, most >> 1), "…", ...letters.slice(1 - (most >> 1))].join("")
    : name;
}

/** What to call the cases that are flagged, and the rest. */
export const verdicts = ({ overview, curve }: Snapshot): string[] =>
  overview ? ["answered", "set aside"] : curve.words.map((word) => `predicted ${word}`);

/** A figure, unless the teacher has hidden them. */
export const masked = (now: Snapshot, text: string): string =>
  now.state.hide_numbers ? "?" : text;

/** "≈" where a metric rests on weights or costs that were averaged before they were saved. */
export function about(metric: string, ...points: Point[]): string {
  const bit = metric === "cost" ? 2 : Number(metric !== "auc");
  return points.some(({ totals }) => totals.rough & bit) ? "≈" : "";
}

/** A count, or the metric of that name; rescaled and averaged ones are marked. */
export const cases = (now: Snapshot, value: number, metric = ""): string =>
  masked(now, (now.scenario.prevalence === null ? about(metric, now.point) : "≈") + count(value));

/** The outcome in plain words. Every second piece is a figure to stress. */
export function sentence(now: Snapshot): string[] {
  if (now.awaited !== null) return [`Waiting for Python to count at ${now.awaited}…`];
  const { threshold, tp, fp, fn, tn } = now.point;
  const [positive, negative] = now.curve.words;
  const n = (value: number) => cases(now, value);
  const opening = `At ${threshold}, `;
  if (now.overview) {
    return [
      `${opening}the model answers `,
      `${n(tp + fp)} of ${n(tp + fp + fn + tn)}`,
      " cases and gets ",
      n(fp),
      " of those wrong.",
    ];
  }
  const { same_rows: isModel, layout } = now.kind;
  const where = isModel ? `${now.curve.name} ` : "the model ";
  const within = layout === "single" || isModel ? "" : ` in ${now.curve.name}`;
  const total = (value: number) => (now.scenario.prevalence === null ? "" : "≈") + count(value);
  const alarms = fp === 1 && !now.state.hide_numbers ? "false alarm" : "false alarms";
  return [
    `${opening}${where}finds `,
    `${n(tp)} of ${total(tp + fn)}`,
    ` ${positive} cases${within} and raises `,
    n(fp),
    ` ${alarms} among ${total(fp + tn)} ${negative} ones.`,
  ];
}

/** The metrics that can be chosen. Among all classes, some are only other names. */
export const offered = (names: string[], { overview, state }: Snapshot): string[] =>
  names.filter((name) => !(overview && state._data.classes?.aliases[name]));
