// Every metric, declared once. roc_widget/stats/metrics.py holds the same list.
import { clamp } from "./numbers";

export const CELLS = ["tp", "fp", "fn", "tn"] as const;
export type Cell = (typeof CELLS)[number];
export type Outcomes = Record<Cell, number>;

export interface Row extends Outcomes {
  threshold: number;
  /** The threshold where it is a probability, NaN otherwise. */
  risk: number;
  cost: number;
  /** The numbers flagged and cleared, where the cells may be unknown. */
  sides?: [number, number];
  /** The number of a detector's images or documents. */
  units?: number | null;
}

export interface Metric {
  label: string;
  formula: string;
  /** 1 if more is better, -1 if less is, 0 if optimising it would mean nothing. */
  better: number;
  compute(row: Row): number;
  /** For a proportion, the cells of its numerator and of its denominator. */
  parts?: [Cell[], Cell[]];
}

const ratio = (numerator: number, denominator: number): number =>
  denominator === 0 ? Number.NaN : numerator / denominator;

export function total(row: Outcomes, cells: readonly Cell[] = CELLS): number {
  let sum = 0;
  for (const cell of cells) sum += row[cell];
  return sum;
}

export const flagged = (row: Row): number => row.sides?.[0] ?? row.tp + row.fp;
export const cleared = (row: Row): number => row.sides?.[1] ?? row.fn + row.tn;
export const everyone = (row: Row): number => flagged(row) + cleared(row);

const metric = (
  label: string,
  formula: string,
  better: number,
  compute: Metric["compute"],
): Metric => ({
  label,
  formula,
  better,
  compute,
});

function proportion(label: string, better: number, ...cells: [string, string]): Metric {
  const [hits, among] = cells.map((names) => names.split(" ") as Cell[]);
  const asSum = (side: Cell[]) => (side.length > 1 ? `(${side.join(" + ")})` : side[0]);
  const formula = `${asSum(hits)} / ${asSum(among)}`.toUpperCase();
  const compute = (row: Row) => ratio(total(row, hits), total(row, among));
  return { ...metric(label, formula, better, compute), parts: [hits, among] };
}

const recall = (r: Row) => ratio(r.tp, r.tp + r.fn);
const fpr = (r: Row) => ratio(r.fp, r.fp + r.tn);
const fnr = (r: Row) => ratio(r.fn, r.tp + r.fn);
const specificity = (r: Row) => ratio(r.tn, r.fp + r.tn);
const agreement = (r: Row) => r.tp * r.tn - r.fp * r.fn;

export const METRICS: Record<string, Metric> = {
  precision: proportion("Precision", 1, "tp", "tp fp"),
  recall: proportion("Recall", 1, "tp", "tp fn"),
  specificity: proportion("Specificity", 1, "tn", "tn fp"),
  fpr: proportion("False positive rate", -1, "fp", "fp tn"),
  fnr: proportion("False negative rate", -1, "fn", "fn tp"),
  npv: proportion("NPV", 1, "tn", "tn fn"),
  fdr: proportion("False discovery rate", -1, "fp", "fp tp"),
  accuracy: proportion("Accuracy", 1, "tp tn", "tp fp fn tn"),
  balanced_accuracy: metric(
    "Balanced accuracy",
    "(TP / (TP + FN) + TN / (TN + FP)) / 2",
    1,
    (r) => (recall(r) + specificity(r)) / 2,
  ),
  f1: metric("F1", "2 × TP / (2 × TP + FP + FN)", 1, (r) =>
    ratio(2 * r.tp, 2 * r.tp + r.fp + r.fn),
  ),
  f2: metric("F2", "5 × TP / (5 × TP + FP + 4 × FN)", 1, (r) =>
    ratio(5 * r.tp, 5 * r.tp + r.fp + 4 * r.fn),
  ),
  mcc: metric(
    "MCC",
    "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
    1,
    (r) => {
      const margins =
        Math.sqrt((r.tp + r.fp) * (r.tp + r.fn)) * Math.sqrt((r.tn + r.fp) * (r.tn + r.fn));
      return clamp(ratio(agreement(r), margins), -1, 1);
    },
  ),
  kappa: metric(
    "Cohen's kappa",
    "2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
    1,
    (r) => ratio(2 * agreement(r), (r.tp + r.fp) * (r.fp + r.tn) + (r.tp + r.fn) * (r.fn + r.tn)),
  ),
  youden: metric("Youden's J", "TP / (TP + FN) − FP / (FP + TN)", 1, (r) => recall(r) - fpr(r)),
  closest_topleft: metric(
    "Distance to top left",
    "√((FN / (TP + FN))² + (FP / (FP + TN))²)",
    -1,
    (r) => Math.sqrt(fnr(r) ** 2 + fpr(r) ** 2),
  ),
  lr_positive: metric("Likelihood ratio +", "(TP / (TP + FN)) / (FP / (FP + TN))", 1, (r) =>
    ratio(recall(r), fpr(r)),
  ),
  lr_negative: metric("Likelihood ratio −", "(FN / (TP + FN)) / (TN / (FP + TN))", -1, (r) =>
    ratio(fnr(r), specificity(r)),
  ),
  lift: metric("Lift", "(TP / (TP + FP)) / ((TP + FN) / (TP + FP + FN + TN))", 1, (r) =>
    ratio(r.tp * total(r), (r.tp + r.fp) * (r.tp + r.fn)),
  ),
  flagged: metric("Flagged", "TP + FP", 0, flagged),
  flagged_share: {
    ...proportion("Share flagged", 0, "tp fp", "tp fp fn tn"),
    compute: (r) => ratio(flagged(r), everyone(r)),
  },
  fp_per_unit: metric("False alarms per unit", "FP / units", -1, (r) => ratio(r.fp, r.units ?? 0)),
  cost: metric("Cost", "the costs of TP, FP, FN and TN", -1, (r) => r.cost),
  net_benefit: metric("Net benefit", "(TP − FP × t / (1 − t)) / (TP + FP + FN + TN)", 0, (r) =>
    ratio(r.tp - r.fp * ratio(r.risk, 1 - r.risk), total(r)),
  ),
};

/** The cells that a metric, or a cell, needs to know. The number flagged is known without any. */
export const cellsOf = (name: string): Cell[] =>
  CELLS.filter(
    (cell) =>
      !name.startsWith("flagged") &&
      (cell === name || METRICS[name]?.formula.includes(cell.toUpperCase())),
  );

export const measure = (name: string, row: Row): number =>
  name === "threshold" ? row.threshold : METRICS[name].compute(row);

/** What a search can aim at: any metric, as many flagged as the limits allow, or equal errors. */
export const GOALS: Record<string, Metric> = {
  ...METRICS,
  flagged: { ...METRICS.flagged, better: 1 },
  eer: metric("Gap between error rates", "|FP / (FP + TN) − FN / (TP + FN)|", -1, (r) =>
    Math.abs(fpr(r) - fnr(r)),
  ),
};
