// The Find drawer: the best threshold for a question, without code.

import { levelText, rounded } from "../core/format";
import { GOALS } from "../core/metrics";
import { type Goal, type Other, type Query, ZONE_LABELS } from "../core/protocol";
import { UNIT_COSTS } from "../core/scenario";
import { button, h, muted, offer, section, select, set, type View, write } from "../dom";
import { Finder } from "../finder";
import { derived, latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { basisOf, goalKey } from "../state";
import { answerSentence, otherText } from "../wording/answers";
import { NEEDS_PYTHON, problemWith, whyNoPromise } from "../wording/problems";
import type { Aim } from "../wording/questions";
import { aim, stabilitySentence } from "../wording/searches";
import { offered } from "../wording/words";
import { checkbox, NOT_A_NUMBER } from "./fields";
import { explain } from "./help";
import { limitRows, strictest, typingProblem } from "./limits";
import { questionList } from "./questions";

type Action = "find" | "findEach" | "bootstrap";

/** The drawer, which closes once it has an answer, and the line that gives the answer. */
export function findViews(session: Session): [drawer: View, answer: View] {
  const { host } = session;
  const criterion = select("What to find");
  let wantsPromise = true;
  const sure = checkbox("Make it hold on new data", (on) => {
    wantsPromise = on;
    changed();
  });
  const sureness = muted();
  let level = 0.95;
  const limits = limitRows(session, changed);
  const questions = questionList(session.now.curve.table.cases, changed);
  const form = h("div", "rw-form", "Find the", criterion, limits.el);
  const [result, choices] = [h("span", { role: "status", class: "rw-result" }), h("span")];
  const stability = button("How stable is it?", () => run("bootstrap"));
  const go = button("Go", () => run("find"), "rw-primary");
  const forEach = button(`For each ${session.now.kind.name}`, () => run("findEach"));
  const onSample = button("", () => {
    sure.input.click();
    run("find");
  });
  explain(stability, "Search again on 500 resamples, and mark where the best threshold falls.");
  explain(forEach, "Give each its own best threshold. A limit is then for each by itself.");
  sure.el.append(sureness);
  // Not a form: Jupyter serves a saved page in a sandbox that blocks those.
  const el = section("rw-drawer rw-find", "Find a threshold", questions.el, form, sure.el);
  el.append(go, forEach, stability);
  const answer = h("p", "rw-answer", result, " ", choices, onSample);
  el.addEventListener("keydown", ({ key, shiftKey, target }) => {
    if (key === "Enter" && !shiftKey && target instanceof HTMLInputElement) run("find");
  });

  const typed = (): Goal => ({
    metric: criterion.value,
    limits: strictest(limits.read()),
    per: null,
    confidence: sure.input.checked && !sure.el.hidden ? level : null,
  });
  const usesCost = ({ metric, limits: all }: Aim) =>
    [metric, ...all.map((one) => one.metric)].includes("cost");
  function fillIn({ metric, limits: all }: Aim): void {
    criterion.value = metric.replace("reviewed_share", "reviewed");
    limits.show(all.filter((one) => offered([one.metric], session.now).length));
  }

  /** Bring the form in line with the question, and offer a promise wherever one can be made. */
  function arrange(): void {
    if (!questions.isOther()) fillIn(questions.aim(session.now));
    form.hidden = !questions.isOther();
    const all = limits.read();
    const obstacle = host.ask ? whyNoPromise(all, session.now) : NEEDS_PYTHON;
    sure.el.hidden = !all.length;
    sure.input.disabled = Boolean(obstacle);
    sure.input.checked = wantsPromise && !obstacle;
    write(sureness, obstacle || `(${levelText(level)} confidence)`);
  }
  /** What was said of the last search is not true of another. */
  function changed(): void {
    arrange();
    if (host.read()._stability) host.write({ _stability: null });
    if (finder.said?.text) finder.say();
  }
  form.addEventListener("input", changed);
  // Costs that a search depends on must be on screen.
  form.addEventListener("change", () => {
    changed();
    if (usesCost(typed()) && !host.read().costs) host.write({ costs: session.last.costs });
  });

  const finder = new Finder(session, report, () => el.dispatchEvent(new Event("close")));
  const buttonsFor = latest((others: Other[] | undefined = []) => {
    const buttons = others.map((other): [Other, HTMLElement] => {
      const { goal, found } = other;
      const take = () => finder.said && finder.take({ ...finder.said.query, goal }, found, others);
      return [other, button("", take, { "data-choice": goal.limits[0].bound })];
    });
    choices.replaceChildren(...buttons.map(([, one]) => one));
    return buttons;
  });
  function report(): void {
    const [{ now }, { said }] = [session, finder];
    write(result, said?.text ?? `${answerSentence(now)} ${stabilitySentence(now)}`.trim());
    for (const [other, one] of buttonsFor(said?.others)) {
      set(one, { "aria-pressed": `${other.goal === said?.query.goal}` });
      write(one, otherText(other, now));
    }
    const price = said?.unpromised && otherText(said.unpromised, now, "Without the promise");
    write(onSample, price ?? "Take the threshold that meets it on this sample");
    onSample.hidden = !(said?.isMet || price);
    answer.hidden = !result.textContent;
  }

  /** Set the costs that the question names, and say what is wrong with them if anything is. */
  function settleCosts(): string {
    const [worth, { costs }] = [questions.missesWorth(), host.read()];
    if (worth !== undefined) {
      if (!(worth > 0)) return NOT_A_NUMBER;
      const usual = costs ?? UNIT_COSTS;
      host.write({ costs: { ...usual, fn: rounded(worth * (usual.fp ?? 1), 10) } });
    } else if (usesCost(typed()) && !costs) {
      host.write({ costs: session.last.costs });
      if (questions.isOther()) return "Fill in the costs below, and press Go again.";
    }
    const [{ metric, limits: all }, { review_from, costs: now }] = [typed(), host.read()];
    const isFree =
      review_from !== null && !now?.review && !all.some((one) => one.metric in ZONE_LABELS);
    return isFree && metric === "cost"
      ? "A review costs nothing here, so every doubtful case would go to review. Give it a cost, or limit the reviews."
      : "";
  }

  function run(action: Action): void {
    const ofCosts = settleCosts();
    // Once the snapshot has caught up with that.
    queueMicrotask(() => {
      const [goal, { now }] = [typed(), session];
      // Resampling repeats the search on each sample as it is.
      if (action === "bootstrap") goal.confidence = null;
      const query: Query = { goal, curve: now.state.selected, basis: basisOf(host.read()) };
      const isUnbounded = goal.metric === "flagged" && !goal.limits.length;
      const problem = [
        questions.problem(),
        ofCosts,
        isUnbounded && "Add a limit, such as the most cases that can be flagged.",
        ...limits.read().map((limit) => typingProblem(limit, now) || problemWith(limit, now)),
      ].find(Boolean);
      if (problem) finder.say({ query, text: problem });
      else finder[action](query);
    });
  }

  const relabel = derived(
    ({ overview, outcome, state, curve }) => [
      overview,
      outcome.hasZone,
      `${Object.values(state._labels)} ${state._data.unknown} ${curve.words} ${JSON.stringify(state.costs)}`,
    ],
    (now) => {
      const goals = Object.keys(GOALS).filter((name) => GOALS[name].better);
      const names = offered([...goals, "reviewed"], now);
      const metric = [criterion.value, "youden", "f1"].find((one) => names.includes(one));
      offer(criterion, names, (name) => aim(name, now));
      fillIn({ metric: metric ?? names[0], limits: limits.read() });
      questions.update(now);
      arrange();
    },
  );
  // A search that was made elsewhere, as from Python, fills in the controls.
  function askedOf({ state, origins }: Snapshot): Goal | null | undefined {
    const origin = origins[state.selected];
    // The threshold that the widget opened on answers nobody's question.
    return state._limits[state.selected] ?? (origin?.source === "opening" ? null : origin?.goal);
  }
  const adopt = derived(
    (now) => [askedOf(now) && goalKey(askedOf(now) as Goal)],
    (now) => {
      const goal = askedOf(now);
      if (!goal || goalKey(goal) === goalKey(typed())) return;
      if (goal.limits.length && host.ask && !whyNoPromise(goal.limits, now))
        wantsPromise = goal.confidence !== null;
      level = goal.confidence ?? level;
      fillIn(goal);
      questions.show(usesCost(goal) && !now.state.costs ? { metric: "", limits: [] } : goal, now);
      arrange();
    },
  );

  function update(now: Snapshot): void {
    const { kind, matches } = now.state._data;
    forEach.hidden =
      kind.layout === "single" || !matches.includes("separate") || now.outcome.hasZone;
    const { labelled, detector } = now.curve.table;
    stability.hidden = !host.ask || now.outcome.hasZone || labelled !== null || detector !== null;
    relabel(now);
    adopt(now);
  }
  return [
    { el, update },
    { el: answer, update: report },
  ];
}
