// The searches over thresholds. roc_widget/choosing/search.py and matching.py do the same.
import { rateAtOther } from "./bands";
import { GOALS, measure, type Row } from "./metrics";
import { defined, firstWhere } from "./numbers";
import type { Limit, Outcome, Query, Shortfall } from "./protocol";
import type { Scenario } from "./scenario";

/** Values this close, relative to their size, differ by rounding alone. */
const ROUNDING = 1e-12;

export type Goal = Pick<Query, "metric" | "limits">;

function slack(metric: string, value: number, costSize: number): number {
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
export function bestRows(scenario: Scenario, { metric, limits }: Goal): number[] {
  const allowed = within(scenario, limits);
  const { better, compute } = GOALS[metric];
  const merits = scenario.rows.map((row) => (allowed(row) ? compute(row) * better : Number.NaN));
  const top = Math.max(...defined(merits));
  const enough = top - slack(metric, top, scenario.costSize);
  return merits.flatMap((merit, row) => (merit >= enough ? [row] : []));
}

export function bestThreshold(scenario: Scenario, goal: Goal): number | undefined {
  const { table } = scenario;
  const tied = bestRows(scenario, goal);
  // The first flags fewest, unless a later one finds more for the same false alarms.
  const row = tied.findLast((other) => table.columns.fp[other] === table.columns.fp[tied[0]]);
  if (row === undefined) return undefined;
  // Net benefit changes within a gap, and its limit was checked at the score itself.
  const onScore = goal.limits.some((limit) => limit.metric === "net_benefit");
  return onScore ? table.thresholds[row] : table.shortThreshold(row);
}

/** How far a limit's metric can be pushed while other limits hold; NaN if they cannot. */
function furthest(scenario: Scenario, { metric, sign }: Limit, held: Limit[]): number {
  const rows = scenario.rows.filter(within(scenario, held));
  const values = defined(rows.map((row) => measure(metric, row) * sign));
  return values.length ? Math.max(...values) * sign : Number.NaN;
}

/** Push each limit as far as it goes. With none listed, the goal's own metric is undefined. */
function shortfalls(scenario: Scenario, { limits }: Goal): Shortfall[] {
  if (scenario.rows.some(within(scenario, limits))) return [];
  return limits.map((limit) => {
    const others = limits.filter((other) => other !== limit);
    const held = others.length ? furthest(scenario, limit, others) : Number.NaN;
    const reach = Number.isNaN(held) ? furthest(scenario, limit, []) : held;
    return { limit, reach: Number.isNaN(reach) ? null : reach, held: !Number.isNaN(held) };
  });
}

/** Search the rows that the browser holds. */
export function search(scenario: Scenario, goal: Goal): Outcome {
  const threshold = bestThreshold(scenario, goal);
  if (threshold === undefined) return { found: null, shortfalls: shortfalls(scenario, goal) };
  const [held, ...more] = goal.limits;
  const { table } = scenario;
  const interval =
    held && !more.length
      ? rateAtOther(table, goal.metric, held.metric, Math.max(held.bound, 0))
      : null;
  return { found: { threshold, interval, complete: table.whole }, shortfalls: [] };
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
