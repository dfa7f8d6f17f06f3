// A search's goal and its limits, in words.

import { count, levelText, metricValue, rounded } from "../core/format";
import { METRICS } from "../core/metrics";
import { isShare } from "../core/outcome";
import { AIMS, type Goal, type Limit } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { labelOf, masked, named } from "./words";

/** What a search falls short of, where the browser has to make it on a table that was pooled. */
export function inexactNote(goal: Goal, { scenario: { table } }: Snapshot): string {
  const isOfCost = [goal, ...goal.limits].some(({ metric }) => metric === "cost");
  if ("rough" in table.columns && (isOfCost || !table.isSimple))
    return "This is only a guess, from totals that are averaged.";
  return table.complete ? "" : "Without Python, only the kept thresholds were searched.";
}

export const sideText = (sign: number): string => (sign > 0 ? "at least" : "at most");

export const limitText = (limit: Limit, now: Snapshot, bound = `${limit.bound}`): string =>
  `${named(limit.metric, now)} ${sideText(limit.sign)} ${bound}`;

/** A limit's number as Find's boxes take it. */
export const boundText = ({ metric, bound }: Pick<Limit, "metric" | "bound">): string =>
  isShare(metric) ? levelText(bound) : bound >= 1000 ? count(bound) : `${bound}`;

export const someNames = (names: string[], most = 10): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

export function aim(metric: string, now: Snapshot): string {
  if (metric in AIMS) return AIMS[metric];
  if (metric in METRICS)
    return `${METRICS[metric].better > 0 ? "highest" : "lowest"} ${named(metric, now)}`;
  return metric === "eer" ? "most nearly equal error rates" : "fewest reviews";
}

export function aimWithin({ metric, limits, confidence }: Goal, now: Snapshot): string {
  if (metric === "flagged" && limits.length === 1 && limits[0].metric === metric)
    return `${aim(metric, now)}, up to ${limits[0].bound}`;
  const each = limits.map((limit) => limitText(limit, now)).join(" and ");
  return aim(metric, now) + (each && ` with ${confidence ? "a promise of " : ""}${each}`);
}

export function stabilitySentence(now: Snapshot): string {
  const { stability } = now;
  if (!stability) return "";
  const { metric, limits } = stability.query.goal;
  const best = aimWithin({ metric, limits, confidence: null, per: null }, now);
  const [low, high] = stability.interval.map((end) => rounded(end, 3));
  const figure = (value: number | null) => masked(now, metricValue(metric, value ?? Number.NaN));
  return (
    `In 95% of ${stability.draws} resamples, the threshold for the ${best} lay from ${low} to ${high}, which is hatched on the slider. ` +
    `${metric in METRICS ? labelOf(metric, now) : "Mean error rate"}: ` +
    `${figure(stability.inSample)} on the cases searched, ${figure(stability.outOfBag)} on cases left out.`
  );
}
