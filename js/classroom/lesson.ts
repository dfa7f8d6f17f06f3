// What every lesson has: a title, a few sentences, something to move and a task.
import { button, group, h, set, still, type View, write } from "../dom";
import type { Host } from "../host";
import type { Snapshot } from "../snapshot";
import { Store } from "../store";
import { checkbox } from "../views/fields";
import { frame } from "../views/frame";
import { notes, thresholdBox } from "../views/header";
import { fullScreenButton } from "../views/options";
import { stressed } from "../views/tiles";
import type { ClassroomState } from "./state";

export interface Verdict {
  solved: boolean;
  message: string;
}

export interface Words {
  /** The positive and the negative class. */
  positive: string;
  negative: string;
  /** Which side of the threshold is flagged: "above" or "below". */
  side: string;
  /** Whether the data is the teacher's own, and not the tumours. */
  own: boolean;
}

export interface Parts {
  stage: View[];
  task: string;
  /** Null until the student has tried something. */
  check(now: Snapshot): Verdict | null;
  /** A control that belongs in the task's box. */
  answer?: HTMLElement;
}

export interface Lesson {
  title: string;
  /** Paragraphs, with new words wrapped in `term`. */
  text(words: Words): string[];
  build(store: Store, words: Words, recheck: () => void): Parts;
}

/** Marks the ends of a term in bold; no class name holds this character. */
export const term = (text: string): string => `\u0000${text}\u0000`;

/** "left" or "right", from the current threshold to the nearest of these rows. */
export function wayTo({ scenario: { table }, point }: Snapshot, rows: number[]): string {
  const current = Number(point.source);
  const [nearest] = rows.toSorted((a, b) => Math.abs(a - current) - Math.abs(b - current));
  return (nearest - current) * table.sign > 0 ? "left" : "right";
}

/** Hold a check back until the threshold, or something else, has moved. */
export function onceMoved(store: Store, check: (now: Snapshot) => Verdict): Parts["check"] {
  const start = store.now;
  let moved = false;
  return (now) => {
    moved ||= now.point.threshold !== start.point.threshold || now.scenario !== start.scenario;
    return moved ? check(now) : null;
  };
}

/** The threshold's box, with buttons for single steps: a finger is wider than a case. */
export function stepper(store: Store): View {
  const box = thresholdBox(store);
  const buttons = [-1, 1].map((towards) =>
    button(
      towards < 0 ? "←" : "→",
      () => {
        const threshold = store.now.scenario.table.step(store.now.point.threshold, towards);
        if (threshold !== undefined) store.set({ threshold });
      },
      { "aria-label": `One step ${towards < 0 ? "left" : "right"}` },
    ),
  );
  return {
    el: h("div", "rw-controls rw-stepper", box.el, h("div", "rw-buttons", ...buttons)),
    update: box.update,
  };
}

function teacherControls(store: Store): View {
  const hide = checkbox("Hide the numbers", (on) => store.set({ hide_numbers: on }));
  const large = checkbox("Large type", (on) => store.set({ large_type: on }));
  return {
    el: h("div", "rw-teacher", hide.el, large.el, fullScreenButton()),
    update({ state }) {
      hide.input.checked = state.hide_numbers;
      large.input.checked = state.large_type;
    },
  };
}

export function lessonView(
  host: Host<ClassroomState>,
  signal: AbortSignal,
  lesson: Lesson,
): HTMLElement {
  const store = new Store(host, signal);
  const { lesson: number, about, own = false } = host.read()._classroom;
  const [positive, negative] = store.now.curve.words;
  const words = {
    positive,
    negative,
    own,
    side: store.now.scenario.table.sign > 0 ? "above" : "below",
  };
  const feedback = h("p", { class: "rw-feedback", role: "status" });
  const { stage, task, check, answer } = lesson.build(store, words, () => mark(store.now));
  const box = h(
    "div",
    "rw-task",
    h("p", {}, h("strong", {}, "Your task. "), task),
    ...(answer ? [answer] : []),
    feedback,
  );

  function mark(now: Snapshot): void {
    const verdict = check(now);
    set(box, { "data-task": verdict ? (verdict.solved ? "solved" : "wrong") : "open" });
    // A hint is full of the very numbers that the class is asked to predict.
    const message = now.state.hide_numbers ? "Reveal the numbers to check." : verdict?.message;
    write(
      feedback,
      verdict ? `${verdict.solved && !now.state.hide_numbers ? "✓ " : ""}${message}` : "",
    );
    if (verdict?.solved) box.dispatchEvent(new Event("solved", { bubbles: true }));
  }

  const paragraphs = lesson.text(words).map((text) => {
    const el = h("p");
    stressed(el, text.split("\u0000"));
    return el;
  });
  const title = h(
    "div",
    { class: "rw-lesson-title", role: "heading", "aria-level": 2 },
    store.now.state.title || `${number}. ${lesson.title}`,
  );
  const text = h("div", "rw-text", ...paragraphs, ...(about ? [h("p", "rw-muted", about)] : []));
  return frame(
    store,
    "rw-lesson",
    group("rw-header", still(title), teacherControls(store)),
    still(text),
    group("rw-stage", ...stage, notes(store)),
    { el: box, update: mark },
  );
}
