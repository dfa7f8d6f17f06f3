// The thresholds at which limits hold in the population.
// roc_widget/choosing/confidence.py does the same, and explains each step.
import { leastShare, pValue } from "./beta";
import { clamp, firstWhere, range, sum } from "./numbers";
import type { Limit } from "./protocol";
import { type Rates, ratesAt, shareFlagged } from "./rates";
import type { Scenario } from "./scenario";

const MONOTONE: Record<string, [side: number, isComplement: boolean]> = {
  recall: [0, false],
  fnr: [0, true],
  fpr: [1, false],
  specificity: [1, true],
  flagged_share: [2, false],
};
const PREDICTIVE: Record<string, number> = { precision: 1, fdr: -1, npv: 1 };

export const isTestable = ({ metric, sign }: Limit): boolean =>
  metric in MONOTONE || metric === "reviewed_share" || PREDICTIVE[metric] === sign;

export class Tests {
  /** `risk` is what each limit may take. `scale` pretends to have that many times the cases. */
  constructor(
    private readonly scenario: Scenario,
    private readonly cases: number,
    private readonly risk: number,
    private readonly scale: number,
  ) {}

  private rates(row: number): Rates {
    const { table } = this.scenario;
    const { tp, fp } = table.total;
    const rates = ratesAt(table.totals(row), table.total, table.sampling);
    const plain = [tp, fp, tp + fp].map((size) => (size * this.cases) / (tp + fp));
    const sizes = (table.sampling.simple ? plain : rates.sizes).map((size) => size * this.scale);
    return { ...rates, sizes, ...(table.sampling.simple && { correlation: (a, b) => +(a === b) }) };
  }

  /** Whether each row passes. */
  passing(limit: Limit): boolean[] {
    const { total, last } = this.scenario.table;
    if (!total.tp || !total.fp) return range(last + 1).map(() => false);
    return limit.metric in MONOTONE ? this.monotone(limit) : this.predictive(limit);
  }

  private monotone({ metric, sign, bound }: Limit): boolean[] {
    const { ownPrevalence: prevalence, table } = this.scenario;
    const [side, isComplement] = MONOTONE[metric];
    const wantsMore = sign > 0 !== isComplement;
    const turned = (share: number) => (wantsMore ? share : 1 - share);
    const target = turned(clamp(isComplement ? 1 - bound : bound, 0, 1));
    const passes = (row: number): boolean => {
      const rates = this.rates(row);
      if (side === 2 && prevalence !== null) {
        const least = [prevalence, 1 - prevalence].map((part, one) => {
          const hits = turned(rates.shares[one]) * rates.sizes[one];
          return part * leastShare(hits, rates.sizes[one] - hits, this.risk / 2);
        });
        return sum(least) >= target;
      }
      const [share, size] =
        side === 2 ? shareFlagged(rates) : [rates.shares[side], rates.sizes[side]];
      const hits = size * turned(share);
      return pValue(hits, Math.max(size - hits, 0), target) <= this.risk;
    };
    const edge = firstWhere(0, table.last + 1, (row) => passes(row) === wantsMore);
    return range(table.last + 1).map((row) => row >= edge === wantsMore);
  }

  /** Right and wrong calls as independent cases, and the share of right ones that is needed. */
  private evidence(step: number, side: number, target: number): [number, number, number] {
    const { table, factors, prevalence } = this.scenario;
    const { shares, sizes } = this.rates(side ? table.last - step : step);
    const called = [0, 1].map((one) => (side ? 1 - shares[one] : shares[one]));
    const calls = called.map((share, one) => share * sizes[one]);
    const each = [table.total.tp * factors.tp, table.total.fp * factors.fp].map(
      (all, one) => all / sizes[one],
    );
    const wrong = each[1 - side] * target;
    let shrink = 1;
    if (!table.sampling.simple && prevalence === null) {
      const over = calls.map((count) => 1 / Math.max(count, 1));
      const ofPrevalence = 1 / (sizes[2] * shares[2] * (1 - shares[2]));
      const actual = sum(over.map((part, one) => part * (1 - called[one]))) + ofPrevalence;
      shrink = Math.max(actual / sum(over), 1);
    }
    return [
      calls[side] / shrink,
      calls[1 - side] / shrink,
      wrong / (wrong + each[side] * (1 - target)),
    ];
  }

  private predictive({ metric, bound }: Limit): boolean[] {
    const [side, { last }] = [Number(metric === "npv"), this.scenario.table];
    const target = clamp(metric === "fdr" ? 1 - bound : bound, 1e-12, 1 - 1e-12);
    const callsAt = (step: number) => sum(this.evidence(step, side, target).slice(0, 2));
    const [hits, , needed] = this.evidence(last, side, target);
    const fewest = Math.log(this.risk) / Math.log(needed);
    const sizes = [Math.max(Math.min(hits / needed, callsAt(last)) / 2, fewest)];
    while (sizes[0] / 4 >= 2 * fewest) sizes.unshift(sizes[0] / 4);
    const starts = sizes.map((size) => firstWhere(0, last, (step) => callsAt(step) >= size - 1e-9));

    const passing = range(last + 1).map(() => false);
    let risk = 0;
    starts.forEach((start, nth) => {
      const end = starts[nth + 1] ?? last + 1;
      risk += this.risk / starts.length;
      let step = start;
      while (step < end && pValue(...this.evidence(step, side, target)) <= risk)
        passing[step++] = true;
      if (step < end) risk = 0;
    });
    return side ? passing.reverse() : passing;
  }

  /** The largest share of the sample in a zone whose true share is at most `share`. */
  mostReviewed(share: number): number {
    const { ownPrevalence: prevalence, table } = this.scenario;
    const rates = this.rates((table.last + 1) >> 1);
    const size =
      prevalence === null
        ? shareFlagged(rates)[1]
        : Math.min(rates.sizes[0] / prevalence, rates.sizes[1] / (1 - prevalence));
    const isTooMany = (n: number) => pValue(size - n, n, 1 - share) > this.risk / size;
    return (firstWhere(0, Math.floor(size) + 1, isTooMany) - 1) / size;
  }
}
