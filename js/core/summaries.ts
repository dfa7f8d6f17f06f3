// The rows that sum up several curves. roc_widget/panels/summaries.py does the same.
import { CELLS, METRICS, measure, type Row } from "./metrics";
import { defined, mean, sum } from "./numbers";

/** A metric over all curves' cases, each at its own threshold. */
function together(metric: string, points: Row[]): number {
  const sums = [...CELLS, "cost" as const].map((key) => [key, sum(points.map((one) => one[key]))]);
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
export function summary(label: string, name: string, values: number[], points: Row[]): number {
  if (label === "All") return name in METRICS ? together(name, points) : Number.NaN;
  return defined(values).length ? OF_VALUES[label](defined(values)) : Number.NaN;
}
