// The Find drawer: the best threshold under limits, without code.
import { rateAtOther } from "../core/bands";
import { bestThreshold, furthest, type Goal, type Limit } from "../core/best";
import { intervalText, metricValue, parseNumber } from "../core/format";
import { GOALS, METRICS } from "../core/metrics";
import { clamp } from "../core/numbers";
import { UNIT_COSTS } from "../core/scenario";
import { button, h, select, type View, write } from "../dom";
import { latest } from "../latest";
import type { Snapshot } from "../snapshot";
import { PATIENCE, type Store } from "../store";
import { NOT_A_NUMBER } from "./fields";
import { inSentence, labelOf } from "./words";

const named = (metric: string, now: Snapshot) => inSentence(labelOf(metric, now));
const extreme = (sign: number) => (sign > 0 ? "highest" : "lowest");
const aim = (metric: string, now: Snapshot) =>
  metric in METRICS
    ? `${extreme(METRICS[metric].better)} ${named(metric, now)}`
    : "closest to equal error rates";

/** Say what a search found. roc_widget/render/wording.py writes the same sentence. */
export function reason({ metric, limits }: Goal, threshold: number, now: Snapshot): string {
  const each = limits.map(
    (limit) => `${named(limit.metric, now)} at ${limit.sign > 0 ? "least" : "most"} ${limit.bound}`,
  );
  const within = limits.length ? ` with ${each.join(" and ")}` : "";
  const whose = now.curve.name && ` for ${now.curve.name} alone`;
  const found = `The ${aim(metric, now)}${within}${whose} is at ${threshold}.`;
  if (limits.length !== 1) return found;
  const [held, bound] = [limits[0].metric, clamp(limits[0].bound, 0, 1)];
  const interval = rateAtOther(now.scenario.table, metric, held, bound);
  return interval
    ? `${found} At ${named(held, now)} ${bound}, ${named(metric, now)} has a 95% interval of ` +
        `${intervalText(metric, interval)}, which allows for that threshold being an estimate.`
    : found;
}

/** Say how far each limit can be pushed, with the others held where that is possible. */
function explainFailure({ metric, limits }: Goal, now: Snapshot): string {
  const { scenario } = now;
  if (!Number.isNaN(furthest(scenario, { metric: "flagged", sign: 1, bound: 0 }, limits))) {
    return `${labelOf(metric, now)} is undefined at every threshold that is allowed.`;
  }
  const reachable = limits.map((limit) => {
    const others = limits.filter((other) => other !== limit);
    const held = furthest(scenario, limit, others);
    const reach = Number.isNaN(held) ? furthest(scenario, limit, []) : held;
    const when = others.length && !Number.isNaN(held) ? "With the other limits, the" : "The";
    if (Number.isNaN(reach)) return `${labelOf(limit.metric, now)} is undefined here.`;
    return `${when} ${extreme(limit.sign)} ${named(limit.metric, now)} is ${metricValue(limit.metric, reach)}.`;
  });
  return `No threshold meets ${limits.length > 1 ? "these limits" : "this limit"}. ${reachable.join(" ")}`;
}

function limitRow(now: Snapshot, onRemove: () => void) {
  const metric = select(
    "Limited metric",
    Object.keys(METRICS).map((name) => [name, named(name, now)]),
  );
  const sign = select("Kind of limit", [
    ["1", "at least"],
    ["-1", "at most"],
  ]);
  const bound = h("input", {
    type: "text",
    "aria-label": "Limit",
    value: "0.9",
    autocomplete: "off",
  });
  metric.value = "recall";
  metric.addEventListener("change", () => {
    sign.value = METRICS[metric.value].better > 0 ? "1" : "-1";
    bound.value = "";
  });
  const remove = button("×", onRemove, { "aria-label": "Remove this limit", class: "rw-plain" });
  return {
    el: h("span", "rw-limit", "with", metric, sign, bound, remove),
    read: (): Limit => ({
      metric: metric.value,
      sign: Number(sign.value),
      bound: parseNumber(bound.value),
    }),
  };
}

function problemWith({ metric, bound }: Limit, now: Snapshot): string {
  if (Number.isNaN(bound)) return NOT_A_NUMBER;
  if (
    metric === "flagged" &&
    bound > 0 &&
    bound < 1 &&
    now.scenario.table.total.tp_squares === undefined
  ) {
    return "Flagged is a number of cases. For a share, limit the share flagged.";
  }
  const tooLarge = METRICS[metric].parts && bound > 1;
  return tooLarge ? `${labelOf(metric, now)} is at most 1. Type ${bound}% or ${bound / 100}.` : "";
}

interface Stability {
  interval: [number, number];
  draws: number;
  inSample: number | null;
  outOfBag: number | null;
}

export function findDrawer(store: Store): View {
  const { host } = store;
  const criteria = Object.keys(GOALS).filter((name) => GOALS[name].better);
  const criterion = select(
    "What to find",
    criteria.map((name) => [name, ""]),
  );
  criterion.value = "youden";
  const result = h("p", { role: "status", class: "rw-result" });
  const limits = new Set<ReturnType<typeof limitRow>>();
  const add = button("Add a limit", () => {
    const row = limitRow(store.now, () => {
      limits.delete(row);
      row.el.remove();
      add.focus();
    });
    limits.add(row);
    add.before(row.el);
    row.el.querySelector("select")?.focus();
  });
  const stability = button("How stable is it?", () => run(bootstrap), {
    title: "Bootstrap the search, and shade its range",
  });
  stability.hidden = !host.ask;
  const go = h("button", { type: "submit", class: "rw-primary" }, "Go");
  const form = h(
    "form",
    { class: "rw-drawer rw-find", "aria-label": "Find a threshold" },
    "Find the",
    criterion,
    add,
    go,
    stability,
    result,
  );

  /** The search whose late answer is still wanted. */
  let current: object | undefined;
  let reported: { threshold: number; scenario: unknown } | undefined;
  const usesCost = () =>
    criterion.value === "cost" || [...limits].some((row) => row.read().metric === "cost");
  form.addEventListener("change", () => {
    if (usesCost() && !store.now.state.costs) store.set({ costs: UNIT_COSTS });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run(search);
  });

  function report(text: string, threshold = host.read().threshold): void {
    reported = { threshold, scenario: store.now.scenario };
    write(result, text);
  }

  function run(action: (goal: Goal) => void): void {
    const goal = { metric: criterion.value, limits: [...limits].map((row) => row.read()) };
    const problem = goal.limits.map((limit) => problemWith(limit, store.now)).find(Boolean);
    current = goal;
    if (problem) report(problem);
    else action(goal);
  }

  function ask<T>(question: string, goal: Goal, answered: (answer: T) => void): void {
    const { state, scenario } = store.now;
    host
      .ask?.<T>(question, {
        ...goal,
        curve: state.selected,
        costs: state.costs,
        prevalence: scenario.prevalence,
      })
      .then(
        (answer) => current === goal && answered(answer),
        (error) => current === goal && report(error.message),
      );
  }

  function search(goal: Goal): void {
    const found = (threshold: number, caveat = "") => {
      const _reason = `${reason(goal, threshold, store.now)} ${caveat}`.trim();
      report(_reason, threshold);
      store.set({ threshold, _reason });
    };
    const searchHere = () => {
      const { scenario } = store.now;
      const caveat = scenario.table.whole
        ? ""
        : "Without Python, only the kept thresholds were searched.";
      const threshold = bestThreshold(scenario, goal);
      if (threshold === undefined) report(`${explainFailure(goal, store.now)} ${caveat}`);
      else found(threshold, caveat);
    };
    if (store.now.scenario.table.whole || !host.ask) {
      searchHere();
      return;
    }
    const searching = "Searching every threshold…";
    report(searching);
    setTimeout(
      () => current === goal && result.textContent === searching && searchHere(),
      PATIENCE,
    );
    ask<number>("best", goal, found);
  }

  function bootstrap(goal: Goal): void {
    report("Resampling in Python. This needs a running kernel…");
    ask<Stability>("bootstrap", goal, ({ interval, draws, inSample, outOfBag }) => {
      const [low, high] = interval.map((end) => Number(end.toPrecision(3)));
      const figure = (value: number | null) => metricValue(goal.metric, value ?? Number.NaN);
      store.set({ shaded: interval });
      report(
        `In 95% of ${draws} resamples the best threshold lay from ${low} to ${high}, now shaded. ` +
          `${goal.metric === "eer" ? "Mean error rate" : labelOf(goal.metric, store.now)}: ${figure(inSample)} here, ${figure(outOfBag)} on cases left out.`,
      );
    });
  }

  const relabel = latest((_overview: boolean, _labels: unknown) => {
    for (const option of criterion.options) option.text = aim(option.value, store.now);
  });
  return {
    el: form,
    update(now) {
      relabel(now.overview, now.state._labels);
      // A report, or an answer on its way, holds only for the settings and place it was made at.
      if (reported?.threshold === now.state.threshold && reported.scenario === now.scenario) return;
      current = reported = undefined;
      write(result, "");
    },
  };
}
