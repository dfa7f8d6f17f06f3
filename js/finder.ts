// Run a search in the browser or in Python, and record it in the decision.

import {
  type Found,
  type Other,
  type Query,
  type Questions,
  type Result,
  type Searched,
  type State,
  ZONE_LABELS,
} from "./core/protocol";
import { asOther, foundForOne, resultOf } from "./core/results";
import { Search } from "./core/search";
import { NoKernel } from "./host";
import { PATIENCE, type Session } from "./session";
import type { Snapshot } from "./snapshot";
import { goalKey, holds, slotOf } from "./state";
import { forcedSentence } from "./wording/answers";
import { failureSentence, NEEDS_PYTHON } from "./wording/problems";
import { inexactNote } from "./wording/searches";

export function searchOf({ scenarios }: Snapshot, { goal, basis }: Query, index: number): Search {
  const needsZone = [goal, ...goal.limits].some(({ metric }) => metric in ZONE_LABELS);
  return new Search(scenarios[index], { ...goal, zone: basis.zone || needsZone });
}

/** What there is to say of the last search, beyond what the decision records. */
interface Said {
  query: Query;
  /** Why it has no result, or none yet. */
  text?: string;
  others?: Other[];
  /** Whether it failed only for want of confidence. */
  isMet?: boolean;
  /** Beside a promise, what the same limits give without one. */
  unpromised?: Other;
  /** While Python is at work, where the threshold stood. A move calls the search off. */
  waitingAt?: number;
}

export class Finder {
  private last?: Said;
  /** What Python found before a page was saved, on the true totals. */
  private readonly saved: State["_searches"];

  constructor(
    private readonly session: Session,
    private readonly onSaid: () => void,
    private readonly onAnswer: () => void,
  ) {
    this.saved = session.host.read()._searches;
  }

  say(said?: Said): void {
    this.last = said;
    this.onSaid();
  }

  /** Nothing is said of a search once the user has moved on from it. */
  get said(): Said | undefined {
    const [{ last, session }, state] = [this, this.session.host.read()];
    const recorded = state._searches[slotOf(state)]?.goal;
    const isCurrent =
      last &&
      holds(last.query.basis, state) &&
      last.query.curve === state.selected &&
      (last.waitingAt ?? session.threshold) === session.threshold &&
      (last.text || (recorded && goalKey(recorded) === goalKey(last.query.goal)));
    if (!isCurrent) this.last = undefined;
    return this.last;
  }

  private savedFor({ goal }: Query, index: number): Found | null | undefined {
    const { state, curves } = this.session.now;
    const isSame = (one: Searched | null) =>
      one?.goal &&
      one.found?.complete &&
      one.source !== "rule" &&
      one.curve === curves[index].id &&
      goalKey(one.goal) === goalKey(goal) &&
      holds(one.basis, state);
    return this.saved.find(isSame)?.found;
  }

  /** The changes that record a search. Its limits take the place of those that its curves had. */
  private recorded(source: Searched["source"], query: Query, results: Map<number, Found | null>) {
    const [state, { goal, basis }] = [this.session.host.read(), query];
    const [_limits, _searches] = [[...state._limits], [...state._searches]];
    for (const [index, found] of results) {
      const curve = state._data.curves[index].id;
      _limits[index] = goal.limits.length ? goal : null;
      const earlier = found ? null : (this.session.now.origins[index] ?? null);
      const slot = source === "each" ? index : slotOf(state);
      _searches[slot] = { source, curve, goal, basis, found, earlier };
    }
    return { _limits, _searches, _stability: null };
  }

  /** Put a question to Python. `makeDo` is for a kernel that has gone. */
  private ask<K extends "best" | "each" | "bootstrap">(
    question: K,
    said: Said,
    settle: (result: Questions[K][1]) => void,
    makeDo: () => void,
  ): void {
    const { query } = said;
    this.say({ ...said, waitingAt: this.session.threshold });
    const whileAsked = (action: () => void) => this.said?.query === query && action();
    const fail = (error: Error) =>
      error instanceof NoKernel ? makeDo() : this.say({ query, text: error.message });
    (this.session.host.ask?.(question, query as never) ?? Promise.reject(new NoKernel())).then(
      (result) => whileAsked(() => settle(result)),
      (error) => whileAsked(() => fail(error)),
    );
  }

  /**
   * Only Python has every row, and only Python can promise. Where no promise is wanted and it is
   * slow to answer, the browser's own result stands in.
   */
  private search<K extends "best" | "each">(
    question: K,
    query: Query,
    here: (now: Snapshot) => Questions[K][1],
    settle: (result: Questions[K][1], isHere?: boolean) => void,
  ): void {
    const { host, now } = this.session;
    const searched = question === "best" ? [now.scenario] : now.scenarios;
    const makeDo = () => settle(here(this.session.now), true);
    if (query.goal.confidence) {
      const text = "Waiting for Python to test the limits…";
      this.ask(question, { query, text }, settle, () => this.say({ query, text: NEEDS_PYTHON }));
    } else if (!host.ask || searched.every(({ table }) => table.isExact)) makeDo();
    else {
      this.ask(question, { query, text: "Searching every threshold…" }, settle, makeDo);
      const waiting = this.last;
      setTimeout(() => this.said === waiting && makeDo(), PATIENCE);
    }
  }

  /** Move to what was found, and keep the other choices on offer. */
  take(query: Query, found: Found, others: Other[]): void {
    const asked = { ...query, basis: { ...query.basis, zone: found.reviewFrom !== null } };
    const changes = this.recorded("find", asked, new Map([[query.curve, found]]));
    this.session.move(found.threshold, { review_from: found.reviewFrom, ...changes });
    const onSample = searchOf(this.session.now, asked, asked.curve);
    const choice = asked.goal.confidence ? onSample.best() : undefined;
    this.say({ query: asked, others, unpromised: choice && asOther(onSample, choice) });
    this.onAnswer();
  }

  find(query: Query): void {
    const { goal, curve } = query;
    const settle = (result: Result, isHere = false) => {
      const [{ found, forced, others, isMet }, { now }] = [result, this.session];
      const caveat = isHere ? inexactNote(goal, now) : "";
      if (found && !forced) return this.take(query, found, others);
      const text = forced ? forcedSentence(goal, forced, now) : failureSentence(goal, result, now);
      this.say({ query, others, isMet, text: `${text} ${caveat}`.trim() });
    };
    const here = (now: Snapshot): Result => {
      const [result, found] = [resultOf(searchOf(now, query, curve)), this.savedFor(query, curve)];
      return found ? { ...result, found } : result;
    };
    this.search("best", query, here, settle);
  }

  findEach(query: Query): void {
    const settle = (each: (Found | null)[]) => {
      const changes = this.recorded("each", query, new Map(each.entries()));
      const thresholds = each.map((found) => found?.threshold);
      this.session.match("separate", thresholds, changes);
      this.say();
      this.onAnswer();
    };
    const here = (now: Snapshot) =>
      now.members.map((i) => this.savedFor(query, i) ?? foundForOne(searchOf(now, query, i)));
    this.search("each", query, here, settle);
  }

  bootstrap(query: Query): void {
    this.ask(
      "bootstrap",
      { query, text: "Resampling in Python. This needs a running kernel…" },
      (_stability) => {
        this.session.host.write({ shaded: null, _stability });
        this.say();
      },
      () => this.say({ query, text: "The kernel has stopped. Run the cell again to resample." }),
    );
  }
}
