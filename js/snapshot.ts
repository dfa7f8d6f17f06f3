// Everything on screen at one moment, worked out from the state.
import { matchingThreshold } from "./core/best";
import { type Interval, intervalsAt } from "./core/intervals";
import { measure, type Row } from "./core/metrics";
import { range } from "./core/numbers";
import { Scenario, UNIT_COSTS } from "./core/scenario";
import { Table, type Tally } from "./core/table";
import { latest } from "./latest";
import type { CurveState, ExactRow, State } from "./state";

export interface Point extends Row {
  tally: Tally;
  /** Its row in the table, or else Python's answer for this very threshold. */
  source: number | ExactRow;
}

export interface Snapshot {
  state: State;
  /** By the curve's index; `points` has gaps for curves that are not on show. */
  scenarios: Scenario[];
  points: Point[];
  shown: number[];
  /** The selected curve. */
  curve: CurveState;
  scenario: Scenario;
  point: Point;
  /** The 95% interval of a metric at `point`. */
  interval(metric: string): Interval | null;
  pinned: Point | null;
  metrics: string[];
  /** Whether this is the view of all classes, where flagged means answered. */
  overview: boolean;
  /** Whether a threshold had to move to a kept row, for want of Python's answer. */
  moved: boolean;
}

const MOST_ANSWERS = 500;

/** Returns a function from state to snapshot that reuses what has not changed. */
export function snapshotter(): (state: State) => Snapshot {
  const decode = latest((curves: CurveState[]) => ({
    tables: curves.map((curve) => new Table(curve.table)),
    answers: new Map<string, ExactRow>(),
  }));
  const read = latest((curves: CurveState[], settings: string, isClasses: boolean) => {
    const [costs, prevalence] = JSON.parse(settings);
    return decode(curves).tables.map((table, index) => {
      // The share of right answers is an outcome, so it is never resized.
      const share = isClasses && index === 0 ? null : prevalence;
      return new Scenario(table, costs ?? UNIT_COSTS, share, !curves[index].notProbabilities);
    });
  });

  return (state) => {
    const { selected, _curves: curves } = state;
    const isClasses = state._several?.kind === "class";
    const scenarios = read(curves, JSON.stringify([state.costs, state.prevalence]), isClasses);
    const { answers } = decode(curves);
    if (answers.size > MOST_ANSWERS) answers.clear();
    for (const row of state._exact.rows ?? []) answers.set(`${row.curve}:${row.threshold}`, row);

    let moved = false;
    function pointAt(index: number, threshold: number): Point {
      const { table } = scenarios[index];
      const source = table.exactRow(threshold) ?? answers.get(`${index}:${threshold}`);
      if (source === undefined) {
        moved = true;
        return pointAt(index, table.nearestKept(threshold));
      }
      const tally = typeof source === "number" ? table.tally(source) : source.tally;
      return { ...scenarios[index].price(tally, threshold), tally, source };
    }

    const point = pointAt(selected, state.threshold);
    const shown = isClasses ? [selected] : range(curves.length);
    const points: Point[] = [];
    for (const index of shown) {
      points[index] =
        index === selected ? point : pointAt(index, follow(state, point, scenarios[index], index));
    }
    const pinned = state.pinned === null ? null : pointAt(selected, state.pinned);
    const overview = isClasses && selected === 0;
    const chosen = overview ? Object.keys(state._classes?.labels ?? {}) : state.metrics;
    const metrics = state.costs && !chosen.includes("cost") ? [...chosen, "cost"] : chosen;
    const [curve, scenario] = [curves[selected], scenarios[selected]];
    return {
      state,
      scenarios,
      points,
      shown,
      curve,
      scenario,
      point,
      interval: intervalsAt(scenario, point, point.tally),
      pinned,
      metrics,
      overview,
      moved,
    };
  };
}

/** The threshold of a curve that is not the selected one. */
function follow(state: State, leader: Point, scenario: Scenario, index: number): number {
  const { match, selected, prevalence, _parked: parked } = state;
  if (match === "threshold") return leader.threshold;
  if (match === "separate") return parked[index];
  const { matched } = state._exact;
  if (`${matched?.asked}` === `${[selected, leader.threshold, match, prevalence]}` && matched) {
    return matched.thresholds[index];
  }
  return matchingThreshold(scenario, match, measure(match, leader)) ?? parked[index];
}
