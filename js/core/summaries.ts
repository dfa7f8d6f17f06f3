// The rows that sum up several curves. roc_widget/panels/summaries.py does the same.

import { isCount } from "./format";
import { CELLS, METRICS, measure } from "./metrics";
import { defined, mean, sum } from "./numbers";
import type { Triage } from "./triage";

/** A metric over all curves' cases, each at its own threshold. */
function together(metric: string, outcomes: Triage[]): number {
  const points = outcomes.map((outcome) => outcome.endFor(metric));
  const sums = CELLS.map((key) => [key, sum(points.map((one) => one[key]))]);
  const [first] = points;
  const risk = points.every((one) => one.risk === first.risk) ? first.risk : Number.NaN;
  return measure(metric, { ...first, ...Object.fromEntries(sums), risk });
}

const OF_VALUES: Record<string, (values: number[]) => number> = {
  Gap: (values) => (values.length > 1 ? Math.max(...values) - Math.min(...values) : Number.NaN),
  Mean: mean,
  Lowest: (values) => Math.min(...values),
  Highest: (values) => Math.max(...values),
};

/** `values` has each curve's figure, which may be a metric's or the AUC. */
export function summary(label: string, name: string, values: number[], outcomes: Triage[]): number {
  if (label === "All" && isCount(name)) return sum(values);
  if (label === "All") return name in METRICS ? together(name, outcomes) : Number.NaN;
  return defined(values).length ? OF_VALUES[label](defined(values)) : Number.NaN;
}
