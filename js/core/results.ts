// A search's result on this sample, or why it has none. Only Python searches with confidence.
// roc_widget/model/searches.py and roc_widget/choosing/shortfalls.py do the same.
import type { Found, Limit, Result, Shortfall } from "./protocol";
import type { Choice, Search } from "./search";

export function resultOf(search: Search): Result {
  const choice = search.best();
  // With no result and no shortfalls, the goal's own metric is undefined.
  const isPossible = choice ?? search.with({ metric: "flagged" }).best(1);
  const shortfalls = isPossible ? [] : search.terms.limits.map((one) => shortfall(search, one));
  return { found: found(search, choice), shortfalls, isMet: false };
}

/** A curve's result when each is searched. Null leaves it alone. */
export function foundForOne(search: Search): Found | null {
  const [best, { table }] = [search.best(), search.scenario];
  if (table.hasBothClasses || best?.[0] !== search.best(-search.better)?.[0])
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
