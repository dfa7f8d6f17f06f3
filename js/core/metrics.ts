// How each metric is computed. roc_widget/stats/metrics.py declares and explains them.

import { clamp } from "./numbers";
import { DECLARED } from "./protocol";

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

interface Declared {
  label: string;
  formula: string;
  better: number;
  cells: Cell[];
  is_share: boolean;
  hits: Cell[];
  among: Cell[];
}

type Metric = Declared & { compute(row: Row): number };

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

const recall = (r: Row) => ratio(r.tp, r.tp + r.fn);
const fpr = (r: Row) => ratio(r.fp, r.fp + r.tn);
const fnr = (r: Row) => ratio(r.fn, r.tp + r.fn);
const specificity = (r: Row) => ratio(r.tn, r.fp + r.tn);
const agreement = (r: Row) => r.tp * r.tn - r.fp * r.fn;

const rootOfMargins = (r: Row) =>
  Math.sqrt((r.tp + r.fp) * (r.tp + r.fn)) * Math.sqrt((r.tn + r.fp) * (r.tn + r.fn));
const chance = (r: Row) => (r.tp + r.fp) * (r.fp + r.tn) + (r.tp + r.fn) * (r.fn + r.tn);

/** Those that are more than some cells' share of others. */
const COMPUTED: Record<string, Metric["compute"]> = {
  balanced_accuracy: (r) => (recall(r) + specificity(r)) / 2,
  f1: (r) => ratio(2 * r.tp, 2 * r.tp + r.fp + r.fn),
  f2: (r) => ratio(5 * r.tp, 5 * r.tp + r.fp + 4 * r.fn),
  mcc: (r) => clamp(ratio(agreement(r), rootOfMargins(r)), -1, 1),
  kappa: (r) => ratio(2 * agreement(r), chance(r)),
  youden: (r) => recall(r) - fpr(r),
  closest_topleft: (r) => Math.sqrt(fnr(r) ** 2 + fpr(r) ** 2),
  lr_positive: (r) => ratio(recall(r), fpr(r)),
  lr_negative: (r) => ratio(fnr(r), specificity(r)),
  lift: (r) => ratio(r.tp * total(r), (r.tp + r.fp) * (r.tp + r.fn)),
  flagged,
  flagged_share: (r) => ratio(flagged(r), everyone(r)),
  fp_per_unit: (r) => ratio(r.fp, r.units ?? 0),
  cost: (r) => r.cost,
  net_benefit: (r) => ratio(r.tp - r.fp * ratio(r.risk, 1 - r.risk), total(r)),
  eer: (r) => Math.abs(fpr(r) - fnr(r)),
};

/** What a search can aim at: any metric, as many flagged as the limits allow, or equal errors. */
export const GOALS: Record<string, Metric> = {};
export const METRICS: Record<string, Metric> = {};
for (const [name, declared] of Object.entries(DECLARED)) {
  const one = { cells: [...CELLS], is_share: false, hits: [], among: [], ...declared } as Declared;
  const share = (row: Row) => ratio(total(row, one.hits), total(row, one.among));
  const metric = { ...one, compute: COMPUTED[name] ?? share };
  GOALS[name] = name === "flagged" ? { ...metric, better: 1 } : metric;
  if (name !== "eer") METRICS[name] = metric;
}

/** The cells that a metric, or a cell, needs to know. */
export const cellsOf = (name: string): Cell[] =>
  METRICS[name]?.cells ?? CELLS.filter((cell) => cell === name);

export const isProportion = (name: string): boolean => METRICS[name]?.among.length > 0;

export const measure = (name: string, row: Row): number =>
  name === "threshold" ? row.threshold : METRICS[name].compute(row);
