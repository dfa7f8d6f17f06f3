// A search's answer and its price, in the words of the question.
import { count, decimal, levelText, percent, rounded } from "../core/format";
import type { Outcome } from "../core/outcome";
import type { Goal, Other, Result, Searched } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { goalKey, holds, slotOf } from "../state";
import { afterNumber, isPercent, QUESTIONS, questionFor, wordsOf } from "./questions";
import { aimWithin, boundText, inexactNote, someNames } from "./searches";
import { about, inSentence, isolated, masked, thresholdText } from "./words";

/** "To be 95% sure of catching at least 90% of the malignant cases", or else the goal's own terms. */
function purpose(goal: Goal, now: Snapshot): string {
  const [key, [limit]] = [questionFor(goal, now), goal.limits];
  if (key === "other" || key === "cost") return `For the ${aimWithin(goal, now)}`;
  const [before, after] = wordsOf(QUESTIONS[key], now);
  const number =
    limit && (isPercent(QUESTIONS[key]) ? boundText(limit).slice(0, -1) : `${boundText(limit)} `);
  const task = limit ? `${before} ${number}${afterNumber(after, limit.bound)}` : before;
  if (!goal.confidence) return `To ${inSentence(task)}`;
  return `To be ${levelText(goal.confidence)} sure of ${task.replace(/^\w+/, QUESTIONS[key].doing ?? "")}`;
}

const ofHundred = (share: number) =>
  decimal(rounded(100 * share), share < 0.095 && share > 0 ? 1 : 0, 100);

function price({ limits }: Goal, outcome: Outcome, now: Snapshot): string {
  const said = (metric: string, write: (share: number) => string) =>
    masked(now, about(metric, outcome) + write(outcome.value(metric)));
  const isTold = (metric: string) => outcome.isTold(metric);
  const [flags, flag] = now.overview ? ["answers", "answer"] : ["flags", "flag"];
  if (!outcome.value("flagged") && !outcome.hasZone) return `That would ${flag} no case.`;
  const { detector } = outcome.scenario.table.state;
  const clauses = [
    detector
      ? `keeps ${said("flagged", count)} of the predictions`
      : `${flags} ${said("flagged_share", ofHundred)} of every 100 cases`,
  ];
  if (outcome.hasZone) clauses.push(`sends ${said("reviewed_share", ofHundred)} to review`);
  if (isTold("recall") && !now.overview && !limits.some(({ metric }) => metric === "recall"))
    clauses.push(`catches ${said("recall", percent)} of the ${isolated(now.curve.words[0])} ones`);
  const wrong = `${said("fdr", percent)} of the ${flags} are ${now.overview ? "wrong" : "false alarms"}`;
  if (isTold("fdr")) return `That ${clauses.join(", ")}, and ${wrong}.`;
  return `That ${clauses.join(" and ")}.`;
}

/** It holds only while every curve stands where one and the same search put it. */
function ofEach(goal: Goal, now: Snapshot): string[] {
  const { state, kind, curves, members, origins, outcomes } = now;
  const searches = members.map((index) => state._searches[index]);
  const isSame = (one: Searched | null, index: number) =>
    one?.goal &&
    holds(one.basis, state) &&
    goalKey(one.goal) === goalKey(goal) &&
    (!one.found || origins[index] === one);
  if (!searches.every(isSame)) return [];
  function naming(words: string, test: (index: number) => unknown): string[] {
    const names = members.filter(test).map((index) => curves[index].name);
    return names.length ? [`${words} ${someNames(names)}.`] : [];
  }
  const isLeft = (index: number, hasBoth: boolean) =>
    !searches[index]?.found && now.scenarios[index].table.hasTradeOff === hasBoth;
  const flags = (share: number) => (index: number) =>
    searches[index]?.found && outcomes[index].value("flagged_share") === share;
  const left = [
    ...naming("No threshold qualifies for", (index) => isLeft(index, true)),
    ...naming("Left alone, for want of positives or negatives:", (index) => isLeft(index, false)),
  ];
  if (!searches.some((one) => one?.found)) return [...left, "Select one and press Go to see why."];
  return [
    ...left,
    `${purpose(goal, now)}, each ${left.length ? "other " : ""}${kind.name} now has its own threshold.`,
    ...naming("That flags every case in", flags(1)),
    ...naming("It flags no case in", flags(0)),
    searches.some((one) => one?.found?.complete === false) ? inexactNote(goal, now) : "",
  ];
}

/** The last search's answer, for as long as the data and the settings are those that it was for. */
export function answerSentence(now: Snapshot): string {
  const { state, curves } = now;
  const last = state._searches[slotOf(state)];
  if (!last?.goal || !holds(last.basis, state)) return "";
  const { goal, found, source } = last;
  if (source === "each") return ofEach(goal, now).join(" ").trim();
  if (!found || source !== "find") return "";
  const place = curves.findIndex(({ id }) => id === last.curve);
  const isPart = now.shown.length > 1 && now.members.includes(place);
  const whose = isPart ? `${isolated(curves[place].name)}: ` : "";
  const from = (threshold: number) =>
    `${now.scenarios[place].table.sign > 0 ? "from" : "up to"} ${thresholdText(now, threshold)}`;
  const zone = found.reviewFrom === null ? "" : ` and review ${from(found.reviewFrom)}`;
  const advice = `${now.overview ? "answer" : "flag"} ${from(found.threshold)}${zone}`;
  const outcome = now.outcomeAt(place, found.threshold, found.reviewFrom);
  const cost = outcome ? ` ${price(goal, outcome, now)}` : "";
  const caveat = found.complete ? "" : inexactNote(goal, now);
  return `${whose}${purpose(goal, now)}, ${advice}.${cost} ${caveat}`.trim();
}

export const forcedSentence = (goal: Goal, forced: Result["forced"], now: Snapshot): string =>
  `${purpose(goal, now)}, you would have to flag ${forced === "all" ? "every" : "no"} case. The threshold has not moved.`;

/** "80%: flags 22 of 100". A limit on what is caught is paid in flags, and any other in catches. */
export function otherText({ goal, found, shares }: Other, now: Snapshot, name?: string): string {
  const [limit, mark] = [goal.limits[0], about("recall", now.outcome)];
  const [flagged, reviewed, recall, wrong] = shares;
  let cost = `${now.overview ? "answers" : "flags"} ${ofHundred(flagged ?? 0)} of 100`;
  if (flagged === null) cost = `${percent(wrong ?? 0)} false alarms`;
  if (found.reviewFrom !== null && !limit.metric.startsWith("reviewed"))
    cost = `reviews ${ofHundred(reviewed ?? 0)} of 100`;
  else if (recall !== null && !now.overview && !/recall|fnr|npv/.test(limit.metric))
    cost = `catches ${mark}${percent(recall)}`;
  return `${name ?? boundText(limit)}: ${masked(now, cost)}`;
}
