import { CELLS, type Cell, type Outcomes, type Row } from "./metrics";
import { range, sum } from "./numbers";
import type { Table, Totals } from "./table";

/** A null stands for a cost that differs by row, whose totals are in the table. */
export type Costs = Record<Cell | "review", number | null>;

/** Without costs, every error counts once. */
export const UNIT_COSTS: Costs = { tp: 0, fp: 1, fn: 1, tn: 0, review: 0 };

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
    return this.table.total.tp * this.factors.tp + this.table.total.fp * this.factors.fp;
  }

  price(totals: Totals, threshold: number): Row {
    const { factors } = this;
    const isRisk = this.probabilities && threshold >= 0 && threshold <= 1;
    const row: Row = {
      threshold,
      risk: isRisk ? threshold : Number.NaN,
      tp: totals.tp * factors.tp,
      fp: totals.fp * factors.fp,
      fn: (this.table.total.tp - totals.tp) * factors.fn,
      tn: (this.table.total.fp - totals.fp) * factors.tn,
      cost: 0,
    };
    const { fp_unknown: unknown } = this.table.total;
    if (unknown) {
      row.sides = [row.tp + row.fp, row.fn + row.tn];
      if (totals.fp_unknown !== 0) row.tp = row.fp = Number.NaN;
      if (totals.fp_unknown !== unknown) row.fn = row.tn = Number.NaN;
    }
    // An outcome that costs nothing may be unknown.
    for (const cell of CELLS)
      if (this.costs[cell] !== 0 || !unknown) row.cost += this.costOf(cell, row, totals);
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

  /** An upper bound on the terms of any cost, which sets the size of its rounding error. */
  get costSize(): number {
    const { total: all, columns } = this.table;
    const sizes = { tp: all.tp, fp: all.fp, fn: all.tp, tn: all.fp };
    const largest = (column: Float64Array) => column.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
    return sum(
      CELLS.map((cell) => {
        const each = this.costs[cell];
        const size =
          each === null ? largest(columns[`cost_${cell}`]) : Math.abs(each) * sizes[cell];
        return size * this.factors[cell];
      }),
    );
  }
}
