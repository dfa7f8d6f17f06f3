// Whether each limit holds, in words. roc_widget/wording/verdicts.py writes the same.
import { count, counted, isCount, levelText, metricValue, percent } from "../core/format";
import { sum } from "../core/numbers";
import { PREMISE, ZONE_LABELS } from "../core/protocol";
import type { Judged, Standing } from "../limits";
import { isJoint, type Snapshot } from "../snapshot";
import { limitText, someNames } from "./searches";
import { about, masked, rangeText } from "./words";

/** A clause for each standing that the limit has on some curve. */
export function verdictSentence(judged: Judged, now: Snapshot): string {
  const [{ limit, verdicts, periods, confidence }, { curves, kind, members }] = [judged, now];
  const [[[first, verdict]], isAlone] = [verdicts, verdicts.size === 1];
  const per = isAlone ? verdict.per : null;
  const namesOf = (places: number[]) => someNames(places.map((index) => curves[index].name));

  /** On other data, a total is said as a share of the cases or as so much for each. */
  function figure(total: number): string {
    if (per === null) return metricValue(limit.metric, total);
    if (limit.metric === "cost") return `${count(total / per)} per case`;
    return `${percent(total / per)} of cases`;
  }

  const clauses: string[] = [];
  const word = judged.isExcused ? "missed" : "broken";
  /** `clause` is given the words that name the curves with these standings. */
  function say(standings: Standing[], clause: (names: string) => string): void {
    const places = placesWith(verdicts, standings);
    if (!places.length) return;
    const all = standings.includes("missed") || standings.includes("unknown") ? "any" : "every";
    if (now.shown.length === 1 || !members.includes(first)) clauses.push(clause(""));
    else if (places.length === members.length) clauses.push(clause(` for ${all} ${kind.name}`));
    else clauses.push(clause(` for ${namesOf(places)}`));
  }

  const behind = (isJoint(now, first) ? members : [first]).map((index) => now.outcomes[index]);
  const range = behind.length === 1 && rangeText(limit.metric, behind[0]);
  const vague = range && `somewhere in ${range}`;
  const itIs = `: it is ${masked(now, vague || about(limit.metric, ...behind) + figure(verdict.value))}`;
  say(["missed", "broken"], (names) => `is not met${names}${isAlone ? itIs : ""}`);
  say(["broken"], (names) => `is ${word}${isAlone ? "" : names}, by more than chance`);
  say(["unknown"], (names) => `cannot be checked${names}${isAlone && vague ? itIs : ""}`);
  say(["met"], (names) => `is met on this sample${names}${doubt(judged, first, now)}`);
  say(["promised"], (names) => {
    const { provenance } = curves[first];
    const scenarios = [...verdicts.keys()].map((index) => now.scenarios[index]);
    const isRough =
      provenance === "out of fold" ||
      scenarios.some((one) => !one.table.isSimple || (one.population && one.prevalence));
    const premise = provenance === "fitted model" ? PREMISE : "";
    const level = `${isRough ? "approximately " : ""}${levelText(confidence ?? 0)} confidence`;
    return `holds on new cases like these${names}, with ${level}${isAlone ? "" : " for each by itself"}${premise}`;
  });
  const footing = per ? ` in ${count(per)} cases, or ${figure(limit.bound)}` : "";
  const whose = members.includes(first) ? "" : " on all rows";
  const sentence = `The limit “${limitText(limit, now)}${footing}”${whose} ${clauses.join(". It ")}.`;
  if (isCount(limit.metric) && !isAlone) {
    const outcomes = [...verdicts.keys()].map((index) => now.outcomes[index]);
    const total = count(sum(outcomes.map((one) => one.value(limit.metric))));
    const together = masked(now, about(limit.metric, ...outcomes) + total);
    const scaled = [...verdicts.values()].some((one) => one.per) ? ", scaled to its size" : "";
    return `${sentence} The limit is for each ${kind.name}${scaled}, and together they come to ${together}.`;
  }
  const unknown = placesWith(periods, ["unknown"]);
  if (unknown.length === periods.size || !periods.get(0)?.isTested) return sentence;
  const broken = placesWith(periods, ["broken"]);
  const where = broken.length ? `it is ${word} in ${namesOf(broken)}` : "none breaks it";
  const scaled = isCount(limit.metric) ? ", each for its own size" : "";
  const open = unknown.length ? ` The labels leave it open in ${namesOf(unknown)}.` : "";
  return `${sentence} Allowing for chance among ${counted(periods.size, "period")}${scaled}, ${where}.${open}`;
}

export const placesWith = (verdicts: Judged["verdicts"], standings: Standing[]): number[] =>
  [...verdicts].flatMap(([index, { standing }]) => (standings.includes(standing) ? index : []));

/** What can be said, beyond this sample, of a limit that is only met on it. */
function doubt({ limit, confidence, verdicts }: Judged, index: number, now: Snapshot): string {
  const [{ metric, sign, bound }, outcome] = [limit, now.outcomes[index]];
  if (confidence) return verdicts.get(index)?.isTested ? ", but is not promised for new cases" : "";
  if (verdicts.size > 1 || isJoint(now, index)) return ", and may slip on new data";
  if (isCount(metric) || metric in ZONE_LABELS) return "";
  const end = outcome.interval(metric)?.[sign > 0 ? 0 : 1] ?? Number.NaN;
  if (!Number.isFinite(end) || (end - bound) * sign >= 0) return "";
  return `, but on new data it may be as ${sign > 0 ? "low" : "high"} as ${masked(now, metricValue(metric, end))}`;
}
