// Everything on screen at one moment, worked out from the state.
import { matchingThreshold } from "./core/best";
import type { Interval } from "./core/intervals";
import { measure, type Row } from "./core/metrics";
import { range } from "./core/numbers";
import { Outcome } from "./core/outcome";
import type {
  CurveState,
  DataState,
  ExactRow,
  Kind,
  Matched,
  Searched,
  Stability,
  State,
} from "./core/protocol";
import { Scenario, UNIT_COSTS } from "./core/scenario";
import { together } from "./core/summaries";
import { Table, type Totals } from "./core/table";
import { latest } from "./latest";
import { holds, isMatched, thresholdOf } from "./state";

export interface Point extends Row {
  totals: Totals;
  /** Its row in the table, or else Python's answer for this very threshold. */
  source: number | ExactRow;
}

export interface Snapshot {
  state: State;
  kind: Kind;
  /** By the curve's index; `points` has gaps for curves that are not on show. */
  curves: CurveState[];
  scenarios: Scenario[];
  points: Point[];
  /** What the metrics are read from: each curve's point, and the start of any review zone. */
  outcomes: Outcome[];
  /** The search that put each curve where it is, if one did. */
  origins: (Searched | undefined)[];
  shown: number[];
  /** The same, less the curve that holds the rows of them all. */
  members: number[];
  /** The selected curve. */
  curve: CurveState;
  scenario: Scenario;
  point: Point;
  outcome: Outcome;
  /** A curve's outcome at other thresholds, if its counts there are known. */
  outcomeAt(index: number, threshold: number, reviewFrom: number | null): Outcome | undefined;
  /** The policy that was pinned, with its review zone if it had one. */
  pinned: Outcome | null;
  /** The tiles that are chosen, and those on show. */
  chosen: string[];
  metrics: string[];
  /** The last bootstrap, while what it depends on is unchanged. */
  stability: Stability | null;
  shaded: Interval | null;
  /** Whether this is the view of all classes, where flagged means answered. */
  overview: boolean;
  /** Whether a threshold had to move to a kept row, for want of Python's answer. */
  moved: boolean;
  /** Whether the other curves could be matched only among the thresholds that are kept. */
  looselyMatched: boolean;
  /** A threshold that Python is still counting at. Until then the numbers are not for it. */
  awaited: number | null;
  /** The curve under the pointer. */
  lit: number | null;
}

const MOST_ANSWERS = 5000;

/** Returns a function from state to snapshot that reuses what has not changed. */
export function snapshotter(): (state: State) => Snapshot {
  const decode = latest((data: DataState) => {
    const tables: Table[] = [];
    for (const { table } of data.curves) tables.push(new Table(table, tables.at(-1)));
    return { tables, answers: new Map<string, ExactRow>() };
  });
  const read = latest((data: DataState, settings: string) => {
    const [costs, prevalence] = JSON.parse(settings);
    const { tables } = decode(data);
    const all = data.kind.has_all ? tables[tables.length - 1] : undefined;
    return tables.map((table, index) => {
      // The share of right answers is an outcome, so it is never resized.
      const share = data.classes && index === 0 ? null : prevalence;
      const hasRisks = !data.curves[index].notProbabilities;
      const population = all === table ? undefined : all?.total;
      return new Scenario(table, costs ?? UNIT_COSTS, share, hasRisks, population);
    });
  });

  return (state) => {
    const { selected, _data: data, _exact: exact } = state;
    const { curves, kind, classes } = data;
    const scenarios = read(data, JSON.stringify([state.costs, state.prevalence]));
    const { answers } = decode(data);
    if (answers.size > MOST_ANSWERS) answers.clear();
    const isOfData = exact?.basis.version === data.version && exact.basis.amounts === data.amounts;
    for (const row of isOfData ? exact.rows : []) answers.set(`${row.curve}:${row.threshold}`, row);

    let moved = false;
    function knownAt(index: number, threshold: number): Point | undefined {
      const { table } = scenarios[index];
      const row = table.exactRow(threshold);
      const answer =
        row === undefined || classes ? answers.get(`${index}:${threshold}`) : undefined;
      const source = answer?.matrix ? answer : (row ?? answer);
      if (source === undefined) return undefined;
      const totals = typeof source === "number" ? table.totals(source) : source.totals;
      return Object.assign(scenarios[index].price(totals, threshold), { totals, source });
    }

    function pointAt(index: number, threshold: number): Point {
      const known = knownAt(index, threshold);
      moved ||= !known;
      return known ?? pointAt(index, scenarios[index].table.nearestKept(threshold));
    }

    const point = pointAt(selected, thresholdOf(state));
    const shown = kind.layout === "single" ? [selected] : range(curves.length);
    const points: Point[] = [];
    const follower = (index: number) =>
      pointAt(index, follow(state, point, scenarios[index], index));
    for (const index of shown) points[index] = index === selected ? point : follower(index);
    const { review_from: start } = state;
    const origins = points.map((_, index) => originOf(state, scenarios, points, index));
    const outcomes = points.map((end, index) => {
      const [origin, isAll] = [origins[index], kind.has_all && index === curves.length - 1];
      const searched =
        origin?.basis.version === data.version && (origin.curve === curves[index].id || isAll);
      const ruleOut = start === null ? end : pointAt(index, start);
      return new Outcome(scenarios[index], end, ruleOut, searched);
    });
    const pinEnd = (end: number | null) => (end === null ? undefined : pointAt(selected, end));
    const [pin, pinStart] = [pinEnd(state.pinned), pinEnd(state._pinned_from)];
    const pinned = pin ? new Outcome(scenarios[selected], pin, pinStart) : null;
    const overview = selected === 0 ? classes : null;
    const chosen = state.metrics ?? (overview ? overview.tiles : data.tiles);
    const metrics = new Set(chosen.map((name) => overview?.aliases[name] ?? name));
    if (start !== null) metrics.add("reviewed");
    if (state.costs) metrics.add("cost");
    const isMatchedHere = isMatched(state) && !isAnswered(state, point) && !standingMatch(state);
    const last = state._stability;
    const stability =
      last?.query.curve === selected && holds(last.query.basis, state) ? last : null;
    return {
      state,
      kind,
      curves,
      scenarios,
      points,
      outcomes,
      origins,
      shown,
      members: kind.has_all ? shown.slice(0, -1) : shown,
      curve: curves[selected],
      scenario: scenarios[selected],
      point,
      outcome: outcomes[selected],
      outcomeAt(index, threshold, reviewFrom) {
        const into = knownAt(index, threshold);
        const out = reviewFrom === null ? into : knownAt(index, reviewFrom);
        return into && out && new Outcome(scenarios[index], into, out);
      },
      pinned,
      chosen,
      metrics: [...metrics],
      stability,
      shaded: state.shaded ?? stability?.interval ?? null,
      overview: overview !== null,
      moved,
      looselyMatched: isMatchedHere && scenarios.some(({ table }) => !table.complete),
      awaited: null,
      lit: null,
    };
  };
}

/** Whether Python has said where the other curves stand at this very point. */
function isAnswered(state: State, { threshold }: Point): boolean {
  const { match, selected, _exact: exact } = state;
  const isOfMatch = exact?.match === match && exact.selected === selected;
  return isOfMatch && exact.thresholds[selected] === threshold && holds(exact.basis, state);
}

/** The threshold of a curve that is not the selected one. */
function follow(state: State, leader: Point, scenario: Scenario, index: number): number {
  const { match, selected, _exact: exact, _data: data } = state;
  if (match === "threshold") return leader.threshold;
  if (match === "separate") return state._thresholds[index] ?? leader.threshold;
  const known = standingMatch(state) ?? (isAnswered(state, leader) ? exact : null);
  if (known) return known.thresholds[index];
  const matched = matchingThreshold(scenario, match, measure(match, leader));
  // Where there is nothing to match, a curve on the same scale takes the same threshold.
  const isAlike = data.curves[index].family === data.curves[selected].family;
  return matched ?? (isAlike ? leader.threshold : scenario.table.shortThreshold(0));
}

/** Matched curves stay where they were when another was selected, until the slider moves. */
export function standingMatch(state: State): Matched | null {
  const { _matched: last, match, prevalence, selected, _data } = state;
  const isOfData = last?.version === _data.version && last.prevalence === prevalence;
  const isStill = isOfData && last.thresholds[selected] === thresholdOf(state);
  return isStill && last.match === match ? last : null;
}

/** roc_widget/model/model.py finds the origin in the same way. */
function originOf(state: State, scenarios: Scenario[], points: Point[], index: number) {
  const { _searches, _data: data, review_from } = state;
  const mayShare = data.matches.includes("threshold") && !isMatched(state);
  function isOrigin(searched?: Searched | null): searched is Searched {
    const isOwn = searched?.curve === data.curves[index].id;
    if (!searched?.found || !(isOwn || mayShare)) return false;
    const place = isOwn ? index : data.curves.findIndex(({ id }) => id === searched.curve);
    const { table } = scenarios[place] ?? scenarios[index];
    const isSame = (a: number | null, b: number | null) =>
      a === b || (a !== null && b !== null && table.complete && table.rowAt(a) === table.rowAt(b));
    const { threshold, reviewFrom } = searched.found;
    return isSame(threshold, points[index].threshold) && isSame(reviewFrom, review_from);
  }
  return [_searches[index], _searches[index]?.earlier, _searches.at(-1)].find(isOrigin);
}

/** Whether this curve holds all rows, while its parts have thresholds of their own. */
export const isJoint = ({ state, members }: Snapshot, index: number): boolean =>
  state.match !== "threshold" && !members.includes(index);

/** Whether some labels say too little of all the positives for a figure of those. */
export const isVague = ({ curves, scenarios, state }: Snapshot, index = state.selected): boolean =>
  Boolean(curves[index].prevalenceRange) || scenarios[index].table.state.hasUnknown;

export const valueOn = (now: Snapshot, index: number, metric: string): number =>
  isJoint(now, index)
    ? together(metric, now.outcomes.slice(0, -1))
    : now.outcomes[index].value(metric);
