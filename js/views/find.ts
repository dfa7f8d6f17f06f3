// The Find drawer: the best threshold under limits, without code.
import { type Goal, search } from "../core/best";
import { GOALS } from "../core/metrics";
import type { Outcome, Query, Search } from "../core/protocol";
import { button, h, select, type View, write } from "../dom";
import { NoKernel } from "../host";
import { latest } from "../latest";
import { PATIENCE, type Session } from "../session";
import type { Snapshot } from "../snapshot";
import { basisOf, holds } from "../state";
import { limitRows, problemWith } from "./limits";
import { aim, failureSentence, foundSentence, KEPT_ONLY, stabilitySentence } from "./sentences";
import { offered } from "./words";

const written = ({ metric, limits }: Goal) =>
  `${[metric, limits.map((limit) => [limit.metric, limit.sign, limit.bound])]}`;

export function findDrawer(session: Session): View {
  const { host } = session;
  const criterion = select("What to find", []);
  const limits = limitRows(session);
  const result = h("p", { role: "status", class: "rw-result" });
  const stability = button("How stable is it?", () => run(bootstrap), {
    title: "Bootstrap the search, and shade its range",
    hidden: !host.ask,
  });
  const go = button("Go", () => run(find), { class: "rw-primary" });
  // Not a form: Jupyter serves a saved page in a sandbox that blocks those.
  const el = h(
    "div",
    { class: "rw-drawer rw-find", role: "group", "aria-label": "Find a threshold" },
    "Find the",
    criterion,
    limits.el,
    go,
    stability,
    result,
  );
  el.addEventListener("keydown", ({ key, shiftKey, target }) => {
    if (key === "Enter" && !shiftKey && target instanceof HTMLInputElement) run(find);
  });
  const typed = (): Goal => ({ metric: criterion.value, limits: limits.read() });

  /** Costs that a search depends on must be on screen. */
  function showCostsIfUsed(): void {
    const { metric, limits: all } = typed();
    const usesCost = [metric, ...all.map((limit) => limit.metric)].includes("cost");
    if (usesCost && !host.read().costs) host.write({ costs: session.last.costs });
  }
  el.addEventListener("change", showCostsIfUsed);

  /** A search that has left no result: it is under way, or it failed. */
  let open: { query: Query; threshold: number; say(now: Snapshot): string } | undefined;
  const isOpen = (query: Query) => open?.query === query;
  function say(query: Query, text: string | ((now: Snapshot) => string)): void {
    open = {
      query,
      threshold: session.threshold,
      say: typeof text === "string" ? () => text : text,
    };
    write(result, open.say(session.now));
  }

  function run(action: (query: Query) => void): void {
    showCostsIfUsed();
    // Once the snapshot has caught up with that.
    queueMicrotask(() => {
      const query = { ...typed(), basis: basisOf(host.read()) };
      const problem = query.limits.map((limit) => problemWith(limit, session.now)).find(Boolean);
      if (problem) say(query, problem);
      else action(query);
    });
  }

  /** A result stays beside the other one if that was for the same search. */
  function withResult(query: Query, more: Partial<Search>): Search {
    const last = session.now.search;
    open = undefined;
    const kept = last && written(last.query) === written(query) ? last : undefined;
    return { found: null, stability: null, ...kept, query, ...more };
  }

  function find(query: Query): void {
    const { scenario } = session.now;
    function settle({ found, shortfalls }: Outcome, caveat = ""): void {
      if (found) session.move(found.threshold, { _search: withResult(query, { found }) });
      else say(query, (now) => `${failureSentence(query, shortfalls, now)} ${caveat}`);
    }
    const searchHere = () => settle(search(scenario, query), scenario.table.whole ? "" : KEPT_ONLY);
    if (scenario.table.whole || !host.ask) {
      searchHere();
      return;
    }
    say(query, "Searching every threshold…");
    const impatient = setTimeout(() => isOpen(query) && searchHere(), PATIENCE);
    // Python's answer may still improve on the browser's, unless the user has moved on.
    const isWanted = () => {
      const last = session.now.search;
      return (
        isOpen(query) || (last?.query === query && last.found?.threshold === session.threshold)
      );
    };
    host
      .ask("best", query)
      .then(
        (outcome) => isWanted() && settle(outcome),
        (error) =>
          isOpen(query) && (error instanceof NoKernel ? searchHere() : say(query, error.message)),
      )
      .finally(() => clearTimeout(impatient));
  }

  function bootstrap(query: Query): void {
    say(query, "Resampling in Python. This needs a running kernel…");
    const gone = "The kernel has stopped. Run the cell again to resample.";
    host.ask?.("bootstrap", query).then(
      (stability) =>
        isOpen(query) && host.write({ shaded: null, _search: withResult(query, { stability }) }),
      (error) => isOpen(query) && say(query, error instanceof NoKernel ? gone : error.message),
    );
  }

  const relabel = latest((_overview: boolean, _labels: unknown) => {
    const { now } = session;
    const names = offered(Object.keys(GOALS), now).filter((name) => GOALS[name].better);
    const chosen = names.includes(criterion.value) ? criterion.value : "youden";
    criterion.replaceChildren(...names.map((value) => h("option", { value }, aim(value, now))));
    criterion.value = chosen;
    limits.show(limits.read().filter(({ bound }) => !Number.isNaN(bound)));
  });
  // A search that was made elsewhere, as from Python, fills in the controls.
  const adopt = latest((goal: string | null) => {
    const query = session.now.search?.query;
    if (!query || goal === written(typed())) return;
    criterion.value = query.metric;
    limits.show(query.limits);
  });
  return {
    el,
    update(now) {
      const { search: last } = now;
      relabel(now.overview, `${Object.values(now.state._labels)}`);
      adopt(last && written(last.query));
      if (open && !(holds(open.query.basis, host.read()) && open.threshold === session.threshold)) {
        open = undefined;
      }
      const sentences = last ? [foundSentence(last, now), stabilitySentence(last, now)] : [];
      write(result, open?.say(now) ?? sentences.join(" ").trim());
    },
  };
}
