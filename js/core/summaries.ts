// The rows that sum up several curves. roc_widget/panels/summaries.py does the same.

import { isCount } from "./format";
import { CELLS, cleared, flagged, measure } from "./metrics";
import { defined, mean, sum } from "./numbers";
import type { Outcome } from "./outcome";
import { ZERO_IF_UNDEFINED } from "./protocol";

/** A metric over all curves' cases, each at its own threshold. */
export function together(metric: string, outcomes: Outcome[]): number {
  if (isCount(metric)) return sum(outcomes.map((outcome) => outcome.value(metric)));
  if (metric === "reviewed_share") return 0;
  const points = outcomes.map((outcome) => outcome.endFor(metric));
  const sums = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const cell of CELLS) sums[cell] = sum(points.map((point) => point[cell]));
  const sides: [number, number] = [sum(points.map(flagged)), sum(points.map(cleared))];
  const [first] = points;
  const risk = points.every((one) => one.risk === first.risk) ? first.risk : Number.NaN;
  return measure(metric, { ...first, ...sums, risk, sides });
}

const OF_VALUES: Record<string, (values: number[]) => number> = {
  Gap: (values) => (values.length > 1 ? Math.max(...values) - Math.min(...values) : Number.NaN),
  Mean: mean,
  Macro: mean,
  Lowest: (values) => Math.min(...values),
  Highest: (values) => Math.max(...values),
};

/** `values` has each curve's figure, which may be a metric's or the AUC. */
export function summary(label: string, name: string, values: number[], ofAll: () => number) {
  if (label === "All" || label === "Micro") return ofAll();
  const isZeroed = label === "Macro" && ZERO_IF_UNDEFINED.includes(name);
  const known = isZeroed ? values.map((value) => value || 0) : defined(values);
  return known.length ? OF_VALUES[label](known) : Number.NaN;
}
