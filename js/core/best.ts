// The best rows for a goal. roc_widget/choosing/goal.py and matching.py do the same.

import { GOALS, measure, type Row } from "./metrics";
import { defined, firstWhere } from "./numbers";
import { type Limit, ROUNDING } from "./protocol";
import type { Scenario } from "./scenario";

function slack(metric: string, value: number, costSize: number): number {
  if (metric === "cost") return ROUNDING * costSize;
  // Differences such as Youden's J carry the rounding of terms near 1.
  const isDifference = ["youden", "mcc", "kappa", "net_benefit", "eer"].includes(metric);
  return ROUNDING * Math.max(Math.abs(value), Number(isDifference));
}

export const isMetBy = ({ metric, sign, bound }: Limit, value: number, costSize: number): boolean =>
  (value - bound) * sign >= -slack(metric, bound, costSize);

export function within({ costSize }: Scenario, limits: Limit[]): (row: Row) => boolean {
  return (row) => limits.every((limit) => isMetBy(limit, measure(limit.metric, row), costSize));
}

/** Every row that is as good as the best, in flagging order. */
export function bestRows(scenario: Scenario, metric: string, limits: Limit[] = [], sign?: number) {
  const { compute, better } = GOALS[metric];
  const allowed = within(scenario, limits);
  const merits = scenario.rows.map((row) => (allowed(row) ? compute(row) * (sign ?? better) : NaN));
  const top = Math.max(...defined(merits));
  const enough = top - slack(metric, top, scenario.costSize);
  return merits.flatMap((merit, row) => (merit >= enough ? [row] : []));
}

/** Reach at least the target recall, or flag as many as the other targets allow. */
export function matchingThreshold(scenario: Scenario, metric: string, target: number) {
  const { table } = scenario;
  const value = (row: number) => measure(metric, scenario.row(row));
  if (Number.isNaN(target + value(table.last))) return undefined;
  const row =
    metric === "recall"
      ? firstWhere(0, table.last, (at) => value(at) >= target * (1 - ROUNDING))
      : firstWhere(0, table.last + 1, (at) => value(at) > target * (1 + ROUNDING)) - 1;
  return table.shortThreshold(row);
}
