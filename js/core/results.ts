// A search's result on this sample, or why it has none. Only Python searches with confidence.
// roc_widget/model/searches.py, and shortfalls.py and neighbours.py in choosing/, do the same.

import { isShare } from "./outcome";
import {
  type Found,
  HIGH_SHARES,
  type Limit,
  type Other,
  type Result,
  ROUND_NUMBERS,
  type Shortfall,
} from "./protocol";
import type { Choice, Search } from "./search";

export function resultOf(search: Search): Result {
  const choice = search.best();
  // With no result and no shortfalls, the goal's own metric is undefined.
  const isPossible = choice ?? search.with({ metric: "flagged" }).best(1);
  const shortfalls = isPossible ? [] : search.terms.limits.map((one) => shortfall(search, one));
  const end = choice ? forced(search, choice) : null;
  const others = neighbours(search, Boolean(choice && !end));
  return { found: found(search, choice), forced: end, others, shortfalls, isMet: false };
}

function forced(search: Search, [row]: Choice): Result["forced"] {
  const { zone, limits } = search.terms;
  if (zone || !limits.length || (row && row < search.scenario.table.last)) return null;
  if (search.with({ metric: "flagged" }).best(row ? -1 : 1)?.[0] !== row) return null;
  return row ? "all" : "none";
}

/** The next stricter and looser limits that mean something, or else two looser ones. */
function neighbours(search: Search, hasResult: boolean): Other[] {
  const { limits } = search.terms;
  if (new Set(limits.map(({ sign, bound }) => `${sign} ${bound}`)).size !== 1) return [];
  const [{ metric, sign, bound }] = limits;
  let ladder = ROUND_NUMBERS.filter((one) => one >= 1 || !["flagged", "reviewed"].includes(metric));
  if (isShare(metric)) ladder = sign > 0 ? HIGH_SHARES : ROUND_NUMBERS.filter((one) => one < 1);
  const beyond = (side: number) =>
    ladder.filter((one) => (one - bound) * sign * side > 0).sort((a, b) => (a - b) * sign * side);
  const stricter = hasResult ? meaningful(search, beyond(1).slice(0, 1), 1) : [];
  return [...meaningful(search, beyond(-1), 2 - stricter.length).reverse(), ...stricter];
}

function meaningful(search: Search, bounds: number[], most: number): Other[] {
  const [others, { zone }] = [[] as Other[], search.terms];
  for (const bound of bounds) {
    const limits = search.terms.limits.map((limit) => ({ ...limit, bound }));
    const other = search.with({ limits });
    const choice = others.length < most && other.best();
    if (!choice || forced(other, choice)) continue;
    if (!zone && !(choice[0] && choice[0] < search.scenario.table.last)) break;
    others.push(asOther(other, choice));
  }
  return others;
}

export function asOther(search: Search, choice: Choice): Other {
  const [{ metric, limits }, outcome] = [search.terms, search.outcome(choice)];
  const names = ["flagged_share", "reviewed_share", "recall", "fdr"];
  const shares = names.map((name) => (outcome.isTold(name) ? outcome.value(name) : null));
  const goal = { metric, limits, confidence: null, per: null };
  return { goal, found: found(search, choice) as Found, shares };
}

/** A curve's result when each is searched. Null leaves it alone. */
export function foundForOne(search: Search): Found | null {
  const [best, { table }] = [search.best(), search.scenario];
  if (table.state.detector?.missed === table.cases) return null;
  if (table.hasTradeOff || best?.[0] !== search.best(-search.better)?.[0])
    return found(search, best);
  // With one class the goal is undefined, or the same everywhere. Only the limits can speak.
  const [most, fewest] = [1, -1].map((sign) => search.with({ metric: "flagged" }).best(sign));
  if (most && most[0] < table.last) return found(search, most);
  return fewest?.[0] ? found(search, fewest) : null;
}

function found(search: Search, choice?: Choice): Found | null {
  if (!choice) return null;
  const { ruleIn, ruleOut, hasZone } = search.outcome(choice);
  const complete = search.scenario.table.isExact;
  return { threshold: ruleIn.threshold, reviewFrom: hasZone ? ruleOut.threshold : null, complete };
}

/** Push a limit as far as it goes, with the others held where that is possible. */
function shortfall(search: Search, limit: Limit): Shortfall {
  const others = search.terms.limits.filter((other) => other !== limit);
  const held = others.length ? furthest(search, limit, others) : null;
  return { limit, reach: held ?? furthest(search, limit, []), held: held !== null, clusters: null };
}

function furthest(search: Search, { metric, sign }: Limit, held: Limit[]): number | null {
  const pushed = search.with({ metric, limits: held });
  const choice = pushed.best(sign);
  if (!choice) return null;
  const value = pushed.outcome(choice).value(metric);
  // Three digits or a whole number, rounded so that it can be typed back as the limit.
  const power = 10 ** Math.max(2 - Math.floor(Math.log10(Math.abs(value) || 1)), 0);
  return (sign * Math.floor(value * sign * power + 1e-10)) / power + 0;
}
