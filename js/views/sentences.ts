// What a search found or failed to find, in words. roc_widget/model/sentences.py writes the same.
import { intervalText, metricValue } from "../core/format";
import { METRICS } from "../core/metrics";
import type { Query, Search, Shortfall } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { inSentence, labelOf, masked } from "./words";

export const KEPT_ONLY = "Without Python, only the kept thresholds were searched.";

export const named = (metric: string, now: Snapshot): string => inSentence(labelOf(metric, now));
const extreme = (sign: number) => (sign > 0 ? "highest" : "lowest");

export const aim = (metric: string, now: Snapshot): string =>
  metric in METRICS
    ? `${extreme(METRICS[metric].better)} ${named(metric, now)}`
    : "closest to equal error rates";

export function foundSentence({ query: { metric, limits }, found }: Search, now: Snapshot): string {
  if (!found) return "";
  const each = limits.map(
    (limit) => `${named(limit.metric, now)} at ${limit.sign > 0 ? "least" : "most"} ${limit.bound}`,
  );
  const within = limits.length ? ` with ${each.join(" and ")}` : "";
  const whose = now.curve.name && ` for ${now.curve.name} alone`;
  const sentences = [`The ${aim(metric, now)}${within}${whose} is at ${found.threshold}.`];
  if (found.interval) {
    sentences.push(
      `At ${named(limits[0].metric, now)} ${limits[0].bound}, ${named(metric, now)} has a 95% ` +
        `interval of ${masked(now, intervalText(metric, found.interval))}, which allows for that ` +
        "threshold being an estimate.",
    );
  }
  if (!found.complete) sentences.push(KEPT_ONLY);
  return sentences.join(" ");
}

export function stabilitySentence({ query: { metric }, stability }: Search, now: Snapshot): string {
  if (!stability) return "";
  const [low, high] = stability.interval.map((end) => Number(end.toPrecision(3)));
  const figure = (value: number | null) => masked(now, metricValue(metric, value ?? Number.NaN));
  return (
    `In 95% of ${stability.draws} resamples the best threshold lay from ${low} to ${high}. ` +
    `${metric in METRICS ? labelOf(metric, now) : "Mean error rate"}: ` +
    `${figure(stability.inSample)} here, ${figure(stability.outOfBag)} on cases left out.`
  );
}

export function failureSentence({ metric }: Query, shortfalls: Shortfall[], now: Snapshot): string {
  if (!shortfalls.length) {
    return `${labelOf(metric, now)} is undefined at every threshold that is allowed.`;
  }
  const reachable = shortfalls.map(({ limit, reach, held }) => {
    if (reach === null) return `${labelOf(limit.metric, now)} is undefined here.`;
    const most = `${extreme(limit.sign)} ${named(limit.metric, now)}`;
    const value = masked(now, metricValue(limit.metric, reach));
    return `${held ? "With the other limits, the" : "The"} ${most} is ${value}.`;
  });
  const limits = shortfalls.length > 1 ? "these limits" : "this limit";
  return `No threshold meets ${limits}. ${reachable.join(" ")}`;
}
