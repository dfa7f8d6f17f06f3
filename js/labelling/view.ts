// The card above the explorer, its buttons and the list of past answers.

import type { Card, PastAnswer } from "../core/protocol";
import {
  button,
  buttonRow,
  h,
  muted,
  scroller,
  section,
  set,
  still,
  type View,
  write,
} from "../dom";
import type { Ask } from "../host";
import { latest } from "../latest";
import { cardView } from "../views/card";
import type { Answer, Labeller } from "./desk";

const ANSWERS: Answer[] = ["positive", "negative", "skip"];
const KEYS = ["1", "2", "S", "U"];
/** An answer that has waited this many milliseconds is said to be waiting. */
const SLOW = 400;
const LONG_TEXT = 250;

const wordsOf = ({ desk }: Labeller) => [...(desk?.words ?? ["", ""]), "Skip"];

function withKey(el: HTMLButtonElement, key: string): HTMLButtonElement {
  el.append(h("kbd", { "aria-hidden": "true" }, key));
  return set(el, { "aria-keyshortcuts": key });
}

function pastAnswers(labeller: Labeller, ask: Ask): { el: HTMLElement; open(): void } {
  const el = section("rw-cards rw-past", "Past answers");
  const earlier = button("Earlier answers", load);

  function line({ card, answer: first }: PastAnswer): HTMLElement {
    function press(answer: Answer): void {
      for (const [nth, one] of buttons.entries()) one.ariaPressed = `${ANSWERS[nth] === answer}`;
    }
    const buttons = ANSWERS.map((answer, nth) =>
      button(wordsOf(labeller)[nth], async () => {
        await labeller.send({ row: card.row, answer, corrects: true });
        if (!labeller.problem) press(answer);
      }),
    );
    press(first);
    return h("div", { "data-past": card.row }, cardView(card), buttonRow(...buttons));
  }

  async function load(): Promise<void> {
    earlier.remove();
    const past = await ask("past", el.childElementCount).catch((error) => {
      labeller.problem = error.message;
      labeller.tell();
      return [];
    });
    el.append(...past.map(line));
    if (el.childElementCount < (labeller.desk?.answers ?? 0)) el.append(earlier);
  }
  return {
    el,
    open() {
      el.replaceChildren();
      load();
    },
  };
}

export function deskView(labeller: Labeller, ask: Ask, signal: AbortSignal): View {
  const frame = scroller("rw-case", "The case");
  const past = pastAnswers(labeller, ask);
  const names = KEYS.map(() => h("bdi"));
  const buttons = KEYS.map((key, nth) => {
    const el = h("button", { type: "button", "data-answer": ANSWERS[nth] }, names[nth]);
    // The second click of a double click would answer for a case that nobody has read.
    el.addEventListener("click", ({ detail }) => detail <= 1 && act(nth));
    return withKey(el, key);
  });
  const review = button("Past answers", () => showPast(Boolean(past.el.hidden)), "rw-menu");
  const [saved, problem] = [muted(), h("p", { class: "rw-problem", role: "alert" })];
  const again = withKey(button("Hear again", play), "R");
  const hint = h("span", "rw-muted rw-needs-focus", "Click the case to use the keys.");
  const progress = h("p", { class: "rw-progress", role: "status" });
  const row = buttonRow(...buttons, again, review, saved, hint);
  const el = h("div", { class: "rw-desk", hidden: true }, frame, row, problem, progress, past.el);

  function showPast(isOpen: boolean): void {
    past.el.hidden = !isOpen;
    set(review, { "aria-expanded": `${isOpen}` });
    if (isOpen) past.open();
  }
  function act(nth: number): void {
    showPast(false);
    // A button may be about to be disabled, and the keys must go on working.
    frame.focus({ preventScroll: true });
    if (labeller.isStopped) return;
    if (nth in ANSWERS) labeller.answer(ANSWERS[nth]);
    else labeller.undo();
  }
  function play(): void {
    const sound = frame.querySelector("audio");
    if (!sound) return;
    sound.currentTime = 0;
    // It is cut off by the next case, or the browser wants a click first.
    sound.play().catch(() => {});
  }
  el.addEventListener("keydown", (event) => {
    const key = event.key.toUpperCase();
    if (![...KEYS, "R"].includes(key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // With the past answers open, a key could be meant for one of those.
    if (event.repeat || !past.el.hidden) return;
    if (key === "R") play();
    else act(KEYS.indexOf(key));
  });
  frame.addEventListener("click", () => showPast(false));
  // A colleague may have answered meanwhile.
  el.addEventListener("focusin", ({ relatedTarget }) => {
    if (!el.contains(relatedTarget as Node) && !labeller.isStopped) labeller.send(null);
  });

  const showCard = latest((card: Card | undefined, instead: string) => {
    set(frame, { "data-case": card?.row });
    const hasFocus = frame.contains(document.activeElement);
    frame.replaceChildren(card ? cardView(card) : h("p", "rw-muted", instead));
    frame.scrollTop = 0;
    if (card?.fields.some(({ text }) => text.length > LONG_TEXT)) frame.classList.add("rw-tall");
    if (card?.fields.some(({ picture }) => picture)) frame.classList.add("rw-pictured");
    again.hidden = !card?.fields.some(({ sound }) => sound);
    if (!hasFocus) return;
    frame.focus({ preventScroll: true });
    play();
  });
  let slow: ReturnType<typeof setTimeout> | undefined;
  function sayWaiting(): void {
    const { length } = labeller.waiting;
    if (length) write(saved, `${length} waiting for Python, and not saved yet…`);
  }
  labeller.subscribe(() => {
    const { desk, card, waiting } = labeller;
    el.hidden = !desk && !labeller.problem;
    const instead = waiting.length ? "Waiting for Python…" : "Every case has an answer.";
    showCard(card, card || !desk ? "" : instead);
    [...wordsOf(labeller), "Undo"].forEach((word, nth) => {
      write(names[nth], word);
      const isIdle = nth < ANSWERS.length ? !card : labeller.last === undefined;
      buttons[nth].disabled = isIdle || labeller.isStopped;
    });
    clearTimeout(slow);
    if (waiting.length > 1) sayWaiting();
    else if (waiting.length) slow = setTimeout(sayWaiting, SLOW);
    else write(saved, `${desk?.answers ?? 0} answered`);
    write(problem, labeller.problem);
    problem.hidden = !labeller.problem;
    write(progress, labeller.progress.join(" "));
  }, signal);
  showPast(false);
  return still(el);
}
