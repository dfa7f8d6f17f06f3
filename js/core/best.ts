// The best rows for a goal. roc_widget/choosing/goal.py and matching.py do the same.
import { GOALS, measure, type Row } from "./metrics";
import { defined, firstWhere } from "./numbers";
import type { Goal, Limit } from "./protocol";
import type { Scenario } from "./scenario";

/** Values this close, relative to their size, differ by rounding alone. */
export const ROUNDING = 1e-12;

export function slack(metric: string, value: number, costSize: number): number {
  if (metric === "cost") return ROUNDING * costSize;
  // Differences such as Youden's J carry the rounding of terms near 1.
  const isDifference = ["youden", "mcc", "kappa", "net_benefit", "eer"].includes(metric);
  return ROUNDING * Math.max(Math.abs(value), Number(isDifference));
}

export function within(scenario: Scenario, limits: Limit[]): (row: Row) => boolean {
  const { costSize } = scenario;
  return (row) =>
    limits.every(
      ({ metric, sign, bound }) =>
        (measure(metric, row) - bound) * sign >= -slack(metric, bound, costSize),
    );
}

/** Every row that is as good as the best, in flagging order. */
export function bestRows(
  scenario: Scenario,
  { metric, limits }: Pick<Goal, "metric" | "limits">,
  sign = GOALS[metric].better,
): number[] {
  const allowed = within(scenario, limits);
  const merits = scenario.rows.map((row) =>
    allowed(row) ? GOALS[metric].compute(row) * sign : Number.NaN,
  );
  const top = Math.max(...defined(merits));
  const enough = top - slack(metric, top, scenario.costSize);
  return merits.flatMap((merit, row) => (merit >= enough ? [row] : []));
}

/** Reach at least the target recall, or flag as many as the other targets allow. */
export function matchingThreshold(
  scenario: Scenario,
  metric: string,
  target: number,
): number | undefined {
  const { table } = scenario;
  const value = (row: number) => measure(metric, scenario.row(row));
  if (Number.isNaN(target + value(table.last))) return undefined;
  const row =
    metric === "recall"
      ? firstWhere(0, table.last, (at) => value(at) >= target * (1 - ROUNDING))
      : firstWhere(0, table.last + 1, (at) => value(at) > target * (1 + ROUNDING)) - 1;
  return table.shortThreshold(row);
}
