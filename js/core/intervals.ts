// A confidence interval for any count-based metric, from the effective sizes that Python sends.
// roc_widget/stats/intervals.py draws the same, and explains each step.

import { CELLS, type Cell, cellsOf, METRICS, measure, type Row, total } from "./metrics";
import { clamp, range } from "./numbers";
import { carefulLimit, limit } from "./proportions";
import { FEW_CASES, HUGE, NOTHING, TRACE } from "./protocol";
import type { Scenario } from "./scenario";
import type { Totals } from "./table";

export type Interval = [low: number, high: number];

/** The normal deviates for 95%, and for the 98% that keeps 95% after a search. */
const DEVIATES = [1.959963984540054, 2.326347874040841];
const TURNS = range(32).map((nth) => (nth * Math.PI) / 16);
const DIRECTIONS = TURNS.slice(0, 17).flatMap((latitude) => {
  const ring = Math.sin(latitude);
  return TURNS.map((turn) => [ring * Math.cos(turn), ring * Math.sin(turn), Math.cos(latitude)]);
});

const tidied = (end: number) => (end > HUGE ? Infinity : Math.abs(end) < 1e-40 ? 0 : end);

/** The 95% intervals at one threshold. */
export class Intervals {
  /** The effective number of cases behind each of the three rates. */
  private readonly sizes: number[];
  /** Read by side, the share of each rate's rows that no label speaks for. */
  private readonly unknown = [0, 0, 0];
  private readonly z: number;
  private edge?: Row[];

  constructor(
    private readonly scenario: Scenario,
    private readonly row: Row & { totals: Totals },
    private readonly searched: boolean,
  ) {
    const { total: all, cases, state } = scenario.table;
    const penalties = state.penalties?.[Number(searched)];
    this.z = DEVIATES[Number(searched)];
    this.sizes = [all.tp, all.fp, all.tp + all.fp].map((mass, rate) => {
      const size = row.totals[`size_${rate}`] ?? (mass * cases) / (all.tp + all.fp);
      return size / (penalties?.[rate] ?? 1) || NOTHING;
    });
    for (const side of all.unknown ? [0, 1] : []) {
      const own = scenario.table.onSide(row.totals, side);
      this.unknown[side] = own.unknown / Math.max(own.cases, 1);
    }
  }

  /** The effective number of cases behind a metric, if it is a plain proportion. */
  private casesBehind(name: string): number | undefined {
    const [{ table, factors, isRescaled }, { sizes }] = [this.scenario, this];
    const [{ among }, { bySide }] = [METRICS[name], table.state];
    if (!among.length) return undefined;
    const isResized = isRescaled || !(Math.abs(factors.tp / factors.fp - 1) <= 1e-9);
    const place = (bySide ? ["fp,tp", "fn,tn"] : ["fn,tp", "fp,tn"]).indexOf(`${among.toSorted()}`);
    const rate = name === "flagged_share" ? 2 : place;
    if (bySide) return isResized || this.unknown[rate] ? undefined : sizes[rate];
    if (place >= 0) return sizes[place];
    if (isResized || !table.isSimple) return undefined;
    const all = table.total.tp + table.total.fp;
    return (name === "flagged_share" ? 1 : total(this.row, among) / all) * table.cases;
  }

  private limitFor(size: number): typeof limit {
    return this.scenario.table.state.bySide && size < FEW_CASES ? carefulLimit : limit;
  }

  ofShare(share: number, size: number): Interval {
    const end = this.searched ? carefulLimit : this.limitFor(size);
    return [end(share, size, -this.z), end(share, size, this.z)];
  }

  /** Null where a metric has none. */
  of(name: string): Interval | null {
    const { scenario, row } = this;
    const [estimate, size] = [measure(name, row), this.casesBehind(name)];
    if (size && !Number.isNaN(estimate)) return this.ofShare(estimate, size);
    const { labelled, total: all, state } = scenario.table;
    if (Number.isNaN(estimate) && (state.detector || name === "fp_per_unit")) return null;
    if (name === "fp_per_unit") return [this.alarmsLimit(-this.z), this.alarmsLimit(this.z)];
    if (labelled === 0) return null;
    this.edge ??= this.plausible();
    const values = this.edge.map(METRICS[name].compute);
    // A likelihood ratio over an empty cell has no value, but it has a lower limit.
    const isUnbounded = values[0] > HUGE && all.tp && all.fp;
    const isHidden =
      labelled && name !== "cost" && cellsOf(name).some((cell) => Number.isNaN(row[cell]));
    if (Number.isNaN(values[0]) || (Number.isNaN(estimate) && !isUnbounded && !isHidden))
      return null;
    const [low, high] = [tidied(Math.min(...values)), tidied(Math.max(...values))];
    if (name !== "cost") return [low, high];
    const [down, up] = this.reachOfAmounts();
    const { costSigns } = scenario.table.state;
    const hasNoGains = CELLS.every((cell) => (scenario.costs[cell] ?? costSigns[cell] - 1) >= 0);
    const floor = estimate > 0 && hasNoGains ? low * (1 - down / estimate) : -Infinity;
    const least = Math.max(estimate - Math.hypot(estimate - low, down), floor);
    return [least, estimate + Math.hypot(high - estimate, up)];
  }

  /** roc_widget/stats/per_unit.py explains it. */
  private alarmsLimit(z: number): number {
    const { fp, fp_spread = 0, fp_worst } = this.row.totals;
    const added = z > 0 ? fp_worst : 0;
    const skew = (fp_spread + added ** 2) / Math.max(9 * (fp + added) ** 2, 1);
    const root = Math.max(1 - skew + z * Math.sqrt(skew), 0);
    return ((fp + added) * root ** 3) / (this.row.units ?? 1);
  }

  /** The cells' shares at the estimate, and then all around the edge of the plausible region. */
  private plausibleCells(): number[][] {
    const [{ totals }, { total: all, state }] = [this.row, this.scenario.table];
    const [flagged, everyone] = [totals.tp + totals.fp, all.tp + all.fp];
    const share = all.cases ? totals.cases / all.cases : flagged / everyone;
    const rates = state.bySide
      ? [totals.tp / flagged, (all.tp - totals.tp) / (everyone - flagged), share]
      : [totals.tp / all.tp, totals.fp / all.fp, all.tp / everyone];
    const [a, b, c] = ["01", "02", "12"].map((pair) => totals[`correlation_${pair}`] ?? 0);
    // Cholesky's factor of those correlations.
    const across = Math.sqrt(1 - a * a);
    const shared = across > 1e-6 ? clamp((c - a * b) / across, -1, 1) : 0;
    const third = Math.sqrt(Math.max(1 - b * b - shared * shared, 0));
    return [[0, 0, 0], ...DIRECTIONS].map(([x, y, z], nth) => {
      const steps = [x, a * x + across * y, b * x + shared * y + third * z];
      const [first, second, split] = steps.map((step, rate) => {
        const [size, unknown] = [this.sizes[rate], nth && this.unknown[rate]];
        const end = this.limitFor(size)(clamp(rates[rate] || 0, 0, 1), size, this.z * step);
        return end * (1 - unknown) + (this.z * step > -1e-9 ? unknown : 0);
      });
      const wrong = [second * (1 - split), (1 - first) * split];
      const [fp, fn] = state.bySide ? wrong.reverse() : wrong;
      return [first * split, fp, fn, (1 - second) * (1 - split)].map((one) => Math.max(one, TRACE));
    });
  }

  private plausible(): Row[] {
    const [{ table, factors, isRescaled }, { threshold, risk }] = [this.scenario, this.row];
    const costs = CELLS.map((cell) => this.meanCost(cell));
    const all = table.total.cases ?? table.total.tp + table.total.fp;
    return this.plausibleCells().map(([a, b, c, d]) => {
      const up = factors.tp * (isRescaled ? table.total.tp / (a + c) : all);
      const down = factors.fp * (isRescaled ? table.total.fp / (b + d) : all);
      const [tp, fp, fn, tn] = [a * up, b * down, c * up, d * down];
      const cost = tp * costs[0] + fp * costs[1] + fn * costs[2] + tn * costs[3];
      return { threshold, risk, tp, fp, fn, tn, cost };
    });
  }

  /** An empty cell takes the mean cost of its class. */
  private meanCost(cell: Cell): number {
    const [{ costs, table }, { totals }] = [this.scenario, this.row];
    if (costs[cell] !== null) return costs[cell];
    const [side, column] = [/tp|fn/.test(cell) ? "tp" : "fp", table.columns[`cost_${cell}`]];
    const cases = cell === side ? totals[side] : table.total[side] - totals[side];
    const ofClass = (column[0] + column[table.last]) / (table.total[side] || 1);
    return cases > 0 ? totals[`cost_${cell}`] / cases : ofClass;
  }

  /** How far down and up the cost may be because amounts differ within a cell. */
  private reachOfAmounts(): number[] {
    const [{ factors, table }, { totals }] = [this.scenario, this.row];
    let [down, up] = [0, 0];
    for (const [cell, sign] of Object.entries(table.state.costSigns)) {
      const size = Math.abs(totals[`cost_${cell}`]);
      const normal = this.z * (totals[`cost_${cell}_error`] ?? 0);
      const outward = normal * (size ? 1 + Math.min((2 * normal) / size, 1) : 1);
      const inward = size && -size * Math.expm1(-normal / size);
      down = Math.hypot(down, factors[cell as Cell] * (sign > 0 ? inward : outward));
      up = Math.hypot(up, factors[cell as Cell] * (sign < 0 ? inward : outward));
    }
    return [down, up];
  }
}
