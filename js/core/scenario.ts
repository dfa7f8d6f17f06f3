import { CELLS, type Cell, type Outcomes, type Row } from "./metrics";
import { clamp, range, sum } from "./numbers";
import { MOST_UNKNOWN } from "./protocol";
import type { Table, Totals } from "./table";

/** A null stands for a cost that differs by row, whose totals are in the table. */
export type Costs = Record<Cell | "review", number | null>;

/** Without costs, every error counts once. */
export const UNIT_COSTS: Costs = { tp: 0, fp: 1, fn: 1, tn: 0, review: 0 };

/** With some labels, a side's share of positives is scaled to the rows that it has. */
function positivesAmong({ tp, fp, cases, unknown, tp_labelled, fp_labelled }: Totals): number {
  if (cases <= 0) return 0;
  if (tp_labelled + fp_labelled <= 1e-9 || unknown > MOST_UNKNOWN * cases) return Number.NaN;
  return clamp((tp / (tp + fp)) * cases, tp_labelled, cases - fp_labelled);
}

/** The table as it reads under given costs and a given prevalence. */
export class Scenario {
  /** What each cell is multiplied by: the classes are resized, and their total stays. */
  readonly factors: Outcomes;
  private all?: Row[];

  constructor(
    readonly table: Table,
    readonly costs: Costs,
    readonly prevalence: number | null,
    private readonly probabilities: boolean,
    /** Where the table is one group: the totals of all rows, which the prevalence speaks of. */
    readonly population?: Totals,
  ) {
    const { tp, fp } = population ?? table.total;
    // An absent class cannot be resized, but the other's own rates still stand.
    const resized = (share: number, cases: number) =>
      cases ? (share * (tp + fp)) / cases : Number.NaN;
    const [up, down] =
      prevalence === null ? [1, 1] : [resized(prevalence, tp), resized(1 - prevalence, fp)];
    this.factors = { tp: up, fp: down, fn: up, tn: down };
  }

  /** Whether the prevalence was given for this very table, and so is certain. */
  get isRescaled(): boolean {
    return this.prevalence !== null && !this.population;
  }

  /** The number of cases after rescaling; with weights, their sum. */
  get total(): number {
    const { tp, fp, cases } = this.table.total;
    return cases ?? tp * this.factors.tp + fp * this.factors.fp;
  }

  price(totals: Totals, threshold: number): Row {
    const { factors, table } = this;
    const isRisk = this.probabilities && threshold >= 0 && threshold <= 1;
    const row: Row = {
      threshold,
      risk: isRisk ? threshold : Number.NaN,
      tp: totals.tp * factors.tp,
      fp: totals.fp * factors.fp,
      fn: (table.total.tp - totals.tp) * factors.fn,
      tn: (table.total.fp - totals.fp) * factors.tn,
      cost: 0,
    };
    if ("cases" in totals) {
      const [tp, fn] = [0, 1].map((side) => positivesAmong(table.onSide(totals, side)));
      const [flagged, cleared] = [totals.cases, table.total.cases - totals.cases];
      Object.assign(row, { tp, fp: flagged - tp, fn, tn: cleared - fn, sides: [flagged, cleared] });
    }
    const { detector } = table.state;
    if (detector) Object.assign(row, { tn: Number.NaN, units: detector.units });
    // An outcome that costs nothing may be unknown.
    for (const cell of CELLS)
      if (this.costs[cell] !== 0 || !(row.sides || detector))
        row.cost += this.costOf(cell, row, totals);
    return row;
  }

  costOf(cell: Cell, row: Row, totals: Totals): number {
    const each = this.costs[cell];
    return each === null ? totals[`cost_${cell}`] * this.factors[cell] : row[cell] * each;
  }

  row(index: number, threshold = this.table.thresholds[index]): Row {
    return this.price(this.table.totals(index), threshold);
  }

  get rows(): Row[] {
    this.all ??= range(this.table.last + 1).map((index) => this.row(index));
    return this.all;
  }

  /** With some labels, only the weighted sample's own counts always rise. */
  get risingRows(): Row[] {
    const { labelled, hasBothClasses, columns, thresholds } = this.table;
    if (!(labelled && hasBothClasses)) return this.rows;
    const { tp, fp } = columns;
    return this.rows.map(({ sides }, row) => ({
      ...this.price({ tp: tp[row], fp: fp[row] }, thresholds[row]),
      sides,
    }));
  }

  /** An upper bound on the terms of any cost, which sets the size of its rounding error. */
  get costSize(): number {
    const { total: all, columns } = this.table;
    const sizes = { tp: all.tp, fp: all.fp, fn: all.tp, tn: all.fp };
    const largest = (column: Float64Array) => column.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
    const sizeOf = (cell: Cell, each = this.costs[cell]) =>
      each === null ? largest(columns[`cost_${cell}`]) : Math.abs(each) * sizes[cell];
    return sum(CELLS.map((cell) => sizeOf(cell) * this.factors[cell]));
  }
}
