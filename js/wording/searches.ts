// What a search found, in words.
import { metricValue } from "../core/format";
import { METRICS } from "../core/metrics";
import type { Goal, Limit } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { goalKey, holds, slotOf } from "../state";
import { labelOf, masked, named, thresholdText } from "./words";

const AIMS: Record<string, string> = {
  flagged: "most cases flagged",
  cost: "lowest total cost",
  youden: "best balance of the two errors (Youden's J)",
};

/** What a search falls short of, where the browser has to make it on a table that was pooled. */
export function inexactNote(goal: Goal, { scenario: { table } }: Snapshot): string {
  const isOfCost = [goal, ...goal.limits].some(({ metric }) => metric === "cost");
  if ("rough" in table.columns && (isOfCost || !table.isSimple))
    return "This is only a guess, from totals that are averaged.";
  return table.complete ? "" : "Without Python, only the kept thresholds were searched.";
}

export const limitText = ({ metric, sign, bound }: Limit, now: Snapshot): string =>
  `${named(metric, now)} at ${sign > 0 ? "least" : "most"} ${bound}`;

export const someNames = (names: string[], most = 10): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

export function aim(metric: string, now: Snapshot): string {
  if (metric in AIMS) return AIMS[metric];
  if (metric in METRICS)
    return `${METRICS[metric].better > 0 ? "highest" : "lowest"} ${named(metric, now)}`;
  return metric === "eer" ? "most nearly equal error rates" : "fewest reviews";
}

function aimWithin({ metric, limits, confidence }: Goal, now: Snapshot): string {
  if (metric === "flagged" && limits.length === 1 && limits[0].metric === metric)
    return `${aim(metric, now)}, up to ${limits[0].bound}`;
  const each = limits.map((limit) => limitText(limit, now));
  return (
    aim(metric, now) +
    (limits.length ? ` with ${confidence ? "a promise of " : ""}${each.join(" and ")}` : "")
  );
}

/** It holds only while every curve stands where one and the same search put it. */
function eachSentence(goal: Goal, now: Snapshot): string {
  const { state, kind, curves, members, origins } = now;
  const searches = members.map((index) => state._searches[index]);
  const isKept = searches.every(
    (one, index) =>
      one?.goal &&
      holds(one.basis, state) &&
      goalKey(one.goal) === goalKey(goal) &&
      (!one.found || origins[index] === one),
  );
  if (!isKept) return "";
  const left = (hasBoth: boolean) =>
    members.flatMap((index) =>
      !origins[index] || searches[index]?.found === null
        ? now.scenarios[index].table.hasBothClasses === hasBoth
          ? curves[index].name
          : []
        : [],
    );
  const [failed, lacking] = [left(true), left(false)];
  const isGuess = searches.some((one) => one?.found?.complete === false);
  const whose = failed.length + lacking.length ? "Every other" : "Each";
  return [
    failed.length && `No threshold qualifies for ${someNames(failed)}.`,
    lacking.length && `Left alone, for want of a class: ${someNames(lacking)}.`,
    searches.some((one) => one?.found) &&
      `${whose} ${kind.name} is ${isGuess ? "near" : "at"} its ${aimWithin(goal, now)}.`,
    isGuess && inexactNote(goal, now),
  ]
    .filter(Boolean)
    .join(" ");
}

/** A search's result is told only while what it depends on is unchanged. */
export function searchSentence(now: Snapshot): string {
  const { state, curves } = now;
  const last = state._searches[slotOf(state)];
  if (!last?.goal || !holds(last.basis, state)) return "";
  const { goal, found, source } = last;
  if (source === "each") return eachSentence(goal, now);
  if (!found || source !== "find") return "";
  const place = curves.findIndex(({ id }) => id === last.curve);
  const whose =
    curves[place].name && now.members.includes(place) ? ` for ${curves[place].name} alone` : "";
  const zone =
    found.reviewFrom === null ? "" : `, with review from ${thresholdText(now, found.reviewFrom)},`;
  const gives = found.complete ? "gives" : "comes near";
  return [
    `A threshold of ${thresholdText(now, found.threshold)}${zone} ${gives} the ${aimWithin(goal, now)}${whose}.`,
    !found.complete && inexactNote(goal, now),
    now.origins[place] !== last && "The threshold has moved since.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function stabilitySentence(now: Snapshot): string {
  const { stability } = now;
  if (!stability) return "";
  const { metric, limits } = stability.query.goal;
  const how = limits.length ? "Meeting the limits on each sample alone, with no promise: in" : "In";
  const [low, high] = stability.interval.map((end) => Number(end.toPrecision(3)));
  const figure = (value: number | null) => masked(now, metricValue(metric, value ?? Number.NaN));
  return (
    `${how} 95% of ${stability.draws} resamples the best threshold lay from ${low} to ${high}. ` +
    `${metric in METRICS ? labelOf(metric, now) : "Mean error rate"}: ` +
    `${figure(stability.inSample)} on the cases searched, ${figure(stability.outOfBag)} on cases left out.`
  );
}
