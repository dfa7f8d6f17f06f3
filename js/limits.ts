// The decision's limits, each with its verdicts. roc_widget/model/limits.py reads them alike.
// The browser tells whether a limit is met. Where it is promised or broken, only Python can say.
import { isMetBy } from "./core/best";
import { isCount } from "./core/format";
import type { Interval } from "./core/intervals";
import { clamp } from "./core/numbers";
import { type Goal, type Limit, type State, type Tested, ZONE_LABELS } from "./core/protocol";
import { type Scenario, UNIT_COSTS } from "./core/scenario";
import type { Handle } from "./session";
import { isJoint, type Snapshot, valueOn } from "./snapshot";
import { amountsKey, basisOf, goalKey, holds, limitKey } from "./state";

/** From the best to the worst. A limit is "broken" if it is missed by more than chance. */
export const STANDINGS = ["promised", "met", "unknown", "missed", "broken"] as const;
export type Standing = (typeof STANDINGS)[number];

export interface Verdict {
  standing: Standing;
  /** The metric's value. A total is scaled to `per` cases, if its limit was set for so many. */
  value: number;
  per: number | null;
  /** Whether Python has tested the limit under these settings. */
  isTested: boolean;
}

/** One limit, on every curve that has it. */
export interface Judged {
  limit: Limit;
  confidence: number | null;
  /** Whether it came with a rule that never promised it, on data that shows no change. */
  isExcused: boolean;
  /** By the curve's place. */
  verdicts: Map<number, Verdict>;
  /** For a limit on all periods, the verdict in each. */
  periods: Map<number, Verdict>;
}

const isAmong = (ranges: Interval[], value: number) =>
  ranges.some(([low, high]) => low <= value && value <= high);

/** Python's tests of each of a goal's limits, where those were made under these settings. */
function testsOf(state: State, index: number, goal: Goal, isWatched = false) {
  const [exact, basis] = [state._exact, basisOf(state)];
  const isCurrent =
    exact?.basis.version === basis.version && exact.basis.prevalence === basis.prevalence;
  const sent = isCurrent ? exact[isWatched ? "watched" : "tested"] : [];
  const isRepriced = isCurrent && amountsKey(exact.basis) !== amountsKey(basis);
  const isOfGoal = (one: Tested) =>
    one.curve === index &&
    one.confidence === goal.confidence &&
    (isWatched || one.per === goal.per);
  const own = sent.filter((one) => isOfGoal(one) && !(isRepriced && one.limit.metric === "cost"));
  return goal.limits.map((limit) => own.find((one) => limitKey(one.limit) === limitKey(limit)));
}

/** A sample with one class was probably picked by its labels, so it tells only that class's rates. */
function canSpeak({ costs, table, population }: Scenario, metric: string): boolean {
  if (metric === "cost" && costs === UNIT_COSTS) return false;
  const isUnpicked =
    table.hasBothClasses || population || table.labelled !== null || table.state.detector;
  return Boolean(isUnpicked) || /^(flagged|reviewed|recall|fnr|fpr|specificity)/.test(metric);
}

function judge(now: Snapshot, index: number, goal: Goal, isWatched = false): Verdict[] {
  const [{ state }, outcome] = [now, now.outcomes[index]];
  const [{ scenario }, tests] = [outcome, testsOf(state, index, goal, isWatched)];

  function isIn(tested: Tested | undefined, ranges: "promised" | "broken"): boolean {
    if (!tested || isJoint(now, index)) return false;
    const { metric } = tested.limit;
    if (metric in ZONE_LABELS) return isAmong(tested[ranges], outcome.value("reviewed"));
    const { table } = scenario;
    const row = table.exactRow(outcome.endFor(metric).threshold);
    return row !== undefined && isAmong(tested[ranges], table.thresholds[row]);
  }

  const verdicts = goal.limits.map(({ metric, sign, bound }, nth): Verdict => {
    const scale = goal.per && isCount(metric) ? goal.per / scenario.total : 1;
    let own = valueOn(now, index, metric);
    const per = Math.abs(scale - 1) > 1e-9 ? goal.per : null;
    const ends = !isJoint(now, index) && outcome.rangeIfVague(metric);
    // Only a range that lies on one side of the limit says anything.
    if (ends) own = ends[0] < bound && bound < ends[1] ? Number.NaN : clamp(bound, ...ends);
    const costSize = metric === "cost" ? scenario.costSize : 0;
    let standing: Standing = isIn(tests[nth], "broken") ? "broken" : "missed";
    if (isMetBy({ metric, sign, bound: bound / scale }, own, costSize)) standing = "met";
    if (Number.isNaN(own) || !canSpeak(scenario, metric)) standing = "unknown";
    return { standing, value: own * scale, per, isTested: Boolean(tests[nth]) };
  });
  // Python's answer to a search comes just ahead of its tests.
  const origin = now.origins[index];
  const wasFound =
    origin?.goal && holds(origin.basis, state) && goalKey(origin.goal) === goalKey(goal);
  const isPromised =
    goal.confidence &&
    verdicts.every((one) => one.standing === "met" || one.standing === "unknown") &&
    tests.every((one) => (one ? isIn(one, "promised") : wasFound));
  // Averaged weights or costs must not overturn what the true ones showed.
  const isAsTested = isAsAnswered(now, isJoint(now, index) ? now.members : [index]);
  return verdicts.map((verdict, nth) => ({
    ...verdict,
    standing: (isAsTested && tests[nth]?.standing) || (isPromised ? "promised" : verdict.standing),
  }));
}

/** Whether these curves stand exactly where they did for Python's last answer. */
function isAsAnswered({ state, points }: Snapshot, curves: number[]): boolean {
  const { _exact: exact, review_from, match } = state;
  const isThere = (index: number) => exact?.thresholds[index] === points[index].threshold;
  return exact?.reviewFrom === review_from && exact.match === match && curves.every(isThere);
}

const JUDGED = new WeakMap<Snapshot["outcomes"], Judged[]>();

/** Several views ask for the same. */
export function judgedLimits(now: Snapshot): Judged[] {
  if (!JUDGED.has(now.outcomes)) JUDGED.set(now.outcomes, judgeAll(now));
  return JUDGED.get(now.outcomes) as Judged[];
}

function judgeAll(now: Snapshot): Judged[] {
  const [{ state, members, shown }, limits] = [now, new Map<string, Judged>()];
  for (const index of shown) {
    const [goal, isAll] = [state._limits[index], !members.includes(index)];
    if (!goal) continue;
    const inEach = { ...goal, confidence: null, per: goal.per ?? now.scenarios[index].total };
    const watched = isAll && state._data.places ? members : [];
    const inPeriods = watched.map((period) => judge(now, period, inEach, true));
    // Only a saved rule's limits say how many cases they were set for.
    const [{ confidence }, isExcused] = [goal, state._data.isExcused && goal.per !== null];
    judge(now, index, goal).forEach((verdict, nth) => {
      const limit = goal.limits[nth];
      const key = `${[limitKey(limit), confidence, isExcused, isAll]}`;
      const periods = new Map(inPeriods.map((each, period) => [period, each[nth]]));
      if (!limits.has(key))
        limits.set(key, { limit, confidence, isExcused, verdicts: new Map(), periods });
      limits.get(key)?.verdicts.set(index, verdict);
    });
  }
  return [...limits.values()];
}

/** The limit on one of the selected curve's metrics, if that is promised. */
export function promiseOn(metric: string, now: Snapshot): Limit | undefined {
  const isPromised = (one: Judged) => one.verdicts.get(now.state.selected)?.standing === "promised";
  return judgedLimits(now).find((one) => one.limit.metric === metric && isPromised(one))?.limit;
}

/** The ranges of thresholds at which the selected curve's limits are promised, for each handle. */
export function promisedRanges({ state, scenario, outcome }: Snapshot): [Handle, Interval][] {
  const [goal, { table }] = [state._limits[state.selected], scenario];
  // A capacity ties the ends of a zone together, so neither qualifies by itself.
  if (!goal?.confidence || goal.limits.some(({ metric }) => metric in ZONE_LABELS)) return [];
  const tests = testsOf(state, state.selected, goal);
  const endOf = (nth: number) => outcome.endFor(goal.limits[nth].metric);
  const short = (range: Interval) => range.map((at) => table.shortThreshold(table.rowAt(at)));
  return [...new Set(goal.limits.map((_, nth) => endOf(nth)))].flatMap((end) => {
    const handle = end === outcome.ruleIn ? "threshold" : "review_from";
    const each = tests.filter((_, nth) => endOf(nth) === end).map((one) => one?.promised ?? []);
    return each.reduce(overlap).map((range) => [handle, short(range)] as [Handle, Interval]);
  });
}

const overlap = (some: Interval[], others: Interval[]): Interval[] =>
  some
    .flatMap(([a, b]) => others.map(([c, d]): Interval => [Math.max(a, c), Math.min(b, d)]))
    .filter(([low, high]) => low <= high);

/** Each curve's limits, once one is taken off the curves that it was judged on. */
export function withoutLimit(all: State["_limits"], { limit, verdicts }: Judged): State["_limits"] {
  return all.map((goal, index) => {
    if (!goal || !verdicts.has(index)) return goal;
    const limits = goal.limits.filter((one) => limitKey(one) !== limitKey(limit));
    return limits.length ? { ...goal, limits } : null;
  });
}
