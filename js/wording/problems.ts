// Why a search cannot be made, or found nothing.

import { count, levelText } from "../core/format";
import {
  type Goal,
  type Limit,
  LOPSIDED,
  PROMISABLE,
  type Result,
  ZONE_LABELS,
} from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { boundText, limitText } from "./searches";
import { isolated, masked, named, neverProposed } from "./words";

export const NEEDS_PYTHON = "A promise for new data needs Python, which is not running here.";

/** Why these limits cannot be promised for new data, if they cannot. */
export function whyNoPromise(limits: Limit[], now: Snapshot): string {
  if (!now.scenario.table.state.isFair) return LOPSIDED;
  const other = limits.find(({ metric, sign }) => ![0, sign].includes(PROMISABLE[metric]));
  if (!other) return "";
  return other.metric === "flagged" || other.metric === "reviewed"
    ? `A count says nothing of other cases. For a promise, limit the ${named(`${other.metric}_share`, now)}.`
    : `There is no test that could promise this limit on ${named(other.metric, now)}.`;
}

export function problemWith({ metric, bound, sign }: Limit, now: Snapshot): string {
  const [{ isWeighted }, { hasZone }] = [now.scenario.table.state, now.outcome];
  const share = metric === "flagged" || metric === "reviewed" ? named(`${metric}_share`, now) : "";
  if (share && bound > 0 && bound < 1 && !isWeighted)
    return `A limit on ${named(metric, now)} counts cases. For a share, limit ${share}.`;
  if (hasZone && metric === "cost")
    return "With a review zone, the cost can be the goal but not a limit.";
  if (hasZone && metric in ZONE_LABELS && sign > 0)
    return "The reviews can have an upper limit, but not a lower one.";
  return "";
}

const BY_SIDE =
  "The two classes' weights overlap, so they were read as strata in which a heavy case of either class may have been missed. If one class was only thinned out, leave that out of the weights and set the prevalence instead.";

export function failureSentence(goal: Goal, { shortfalls, isMet }: Result, now: Snapshot): string {
  const { metric, limits, confidence } = goal;
  const listed = (some: Limit[]) =>
    some.map((one) => limitText(one, now, boundText(one))).join(" and ");
  if (!shortfalls.length) {
    const where = limits.length ? `wherever there is ${listed(limits)}` : "at every threshold";
    return `The ${named(metric, now)} is undefined ${where}. Choose another goal, loosen the limits or add labels.`;
  }
  const verb = confidence ? "promised" : "reached";
  const sure = confidence ? ` with ${levelText(confidence)} confidence` : "";
  const sentences = shortfalls.flatMap(({ limit, reach, held, clusters }, nth) => {
    const [name, others] = [named(limit.metric, now), listed(limits.toSpliced(nth, 1))];
    const meanwhile = others && (held ? ` with ${others}` : " without the other limits");
    const best =
      reach === null
        ? `No ${name} can be ${verb}.`
        : `The ${limit.sign > 0 ? "highest" : "lowest"} ${name} that can be ${verb}${meanwhile} is ${masked(now, boundText({ ...limit, bound: reach }))}.`;
    if (!clusters) return best;
    const [has, takes] = clusters.map(count);
    const units = `${isolated(now.curve.table.detector?.unit ?? "cluster")}s`;
    return `The cases behind ${name} lie in ${has} ${units}, and this promise takes at least ${takes}. ${best}`;
  });
  if (isMet) sentences.push("This sample does meet the limits, so more labelled cases may do.");
  const { bySide, isWeighted, detector } = now.scenario.table.state;
  if (detector?.missed && limits.some(({ metric }) => /recall|fnr/.test(metric)))
    sentences.push(`${neverProposed(now.scenario.table)}.`);
  if (isMet && bySide && isWeighted) sentences.push(BY_SIDE);
  return `No threshold has ${listed(limits)}${sure}. ${sentences.join(" ")}`;
}
