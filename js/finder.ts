// Run a search in the browser or in Python, and record what was asked.
import { ZONE_LABELS } from "./core/outcome";
import type { Found, Query, Questions, Result, Searched, State } from "./core/protocol";
import { foundForOne, resultOf } from "./core/results";
import { Search } from "./core/search";
import { NoKernel } from "./host";
import { PATIENCE, type Session } from "./session";
import type { Snapshot } from "./snapshot";
import { goalKey, holds, slotOf } from "./state";
import { failureSentence, NEEDS_PYTHON } from "./wording/problems";
import { inexactNote } from "./wording/searches";

export function searchOf({ scenarios }: Snapshot, { goal, basis }: Query, index: number): Search {
  const needsZone = [goal, ...goal.limits].some(({ metric }) => metric in ZONE_LABELS);
  return new Search(scenarios[index], { ...goal, zone: basis.zone || needsZone });
}

type Text = string | ((now: Snapshot) => string);

export class Finder {
  /** The last search: where it left the threshold, and what there is to say if it has no result. */
  private last?: { query: Query; threshold: number; text?: Text; isMet?: boolean };

  constructor(
    private readonly session: Session,
    private readonly onMessage: () => void,
    private readonly saved = session.host.read()._searches,
  ) {}

  /** What Python found for this very question before a page was saved, on the true totals. */
  private savedFor({ goal }: Query, index: number): Found | undefined {
    const { state, curves } = this.session.now;
    return this.saved.find(
      (one) =>
        one?.found?.complete &&
        one.source !== "rule" &&
        one.curve === curves[index].id &&
        goalKey(one.goal ?? goal) === goalKey(goal) &&
        holds(one.basis, state),
    )?.found as Found | undefined;
  }

  /** The changes that record a search. Its limits take the place of those that its curves had. */
  private recorded(source: Searched["source"], query: Query, results: Map<number, Found | null>) {
    const [state, { goal, basis }] = [this.session.host.read(), query];
    const changes: Pick<State, "_limits" | "_searches"> = {
      _limits: [...state._limits],
      _searches: [...state._searches],
    };
    for (const [index, found] of results) {
      changes._limits[index] = goal.limits.length ? goal : null;
      changes._searches[source === "each" ? index : slotOf(state)] = {
        source,
        curve: state._data.curves[index].id,
        goal,
        found,
        basis: { ...basis, zone: Boolean(found && found.reviewFrom !== null) },
      };
    }
    return changes;
  }

  say(query: Query, text?: Text, isMet = false): void {
    this.last = { query, threshold: this.session.threshold, text, isMet };
    this.onMessage();
  }

  forget(): void {
    this.last = undefined;
    this.onMessage();
  }

  /** Whether the last search failed only for want of confidence. */
  get isMetOnSample(): boolean {
    return Boolean(this.last?.isMet);
  }

  /** A search is forgotten once the user has moved on. */
  private isCurrent(query?: Query): boolean {
    const [{ last, session }, state] = [this, this.session.host.read()];
    const isUnmoved = last?.threshold === session.threshold && holds(last.query.basis, state);
    if (!isUnmoved || (last.text && last.query.curve !== state.selected)) this.last = undefined;
    return this.last !== undefined && this.last.query === query;
  }

  message(now: Snapshot): string | undefined {
    const text = this.isCurrent(this.last?.query) ? this.last?.text : undefined;
    return typeof text === "function" ? text(now) : text;
  }

  /**
   * Only Python has every row, and only Python can promise. Where no promise is wanted and it is
   * slow to answer, the browser's own result stands in.
   */
  private search<K extends "best" | "each">(
    question: K,
    query: Query,
    here: (now: Snapshot) => Questions[K][1],
    settle: (result: Questions[K][1], isHere: boolean) => void,
  ): void {
    const { host, now } = this.session;
    const searched = question === "best" ? [now.scenario] : now.scenarios;
    const isSure = query.goal.confidence !== null;
    const makeDo = () =>
      this.isCurrent(query) &&
      (isSure ? this.say(query, NEEDS_PYTHON) : settle(here(this.session.now), true));
    this.say(
      query,
      isSure ? "Waiting for Python to test the limits…" : "Searching every threshold…",
    );
    if (!host.ask || (!isSure && searched.every(({ table }) => table.isExact))) {
      makeDo();
      return;
    }
    const impatient = isSure ? undefined : setTimeout(makeDo, PATIENCE);
    host
      .ask(question, query as never)
      .then(
        (result) => this.isCurrent(query) && settle(result, false),
        (error) =>
          error instanceof NoKernel
            ? makeDo()
            : this.isCurrent(query) && this.say(query, error.message),
      )
      .finally(() => clearTimeout(impatient));
  }

  find(query: Query): void {
    const [{ session }, { goal, curve }] = [this, query];
    const settle = (result: Result, isHere: boolean) => {
      const { found } = result;
      if (found) {
        const changes = this.recorded("find", query, new Map([[curve, found]]));
        session.move(found.threshold, { review_from: found.reviewFrom, ...changes });
        this.say(query);
      } else {
        const caveat = isHere ? inexactNote(goal, session.now) : "";
        this.say(
          query,
          (now) => `${failureSentence(goal, result, now)} ${caveat}`.trim(),
          result.isMet,
        );
      }
    };
    const here = (now: Snapshot): Result => {
      const found = this.savedFor(query, curve);
      return found
        ? { found, shortfalls: [], isMet: false }
        : resultOf(searchOf(now, query, curve));
    };
    this.search("best", query, here, settle);
  }

  findEach(query: Query): void {
    const settle = (each: (Found | null)[]) => {
      const thresholds = each.map((found) => found?.threshold);
      this.session.match(
        "separate",
        thresholds,
        this.recorded("each", query, new Map(each.entries())),
      );
      this.say(query);
    };
    const here = (now: Snapshot) =>
      now.members.map(
        (index) => this.savedFor(query, index) ?? foundForOne(searchOf(now, query, index)),
      );
    this.search("each", query, here, settle);
  }

  bootstrap(query: Query): void {
    const { host } = this.session;
    this.say(query, "Resampling in Python. This needs a running kernel…");
    const gone = "The kernel has stopped. Run the cell again to resample.";
    host.ask?.("bootstrap", query).then(
      (_stability) => {
        if (!this.isCurrent(query)) return;
        host.write({ shaded: null, _stability });
        this.say(query);
      },
      (error) =>
        this.isCurrent(query) && this.say(query, error instanceof NoKernel ? gone : error.message),
    );
  }
}
