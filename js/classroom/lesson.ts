// What every lesson has: a title, a few sentences, something to move and a task.

import type { Classroom } from "../core/protocol";
import {
  button,
  buttonRow,
  group,
  h,
  type Member,
  onPress,
  set,
  stressed,
  type View,
  write,
} from "../dom";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { basisOf, holds } from "../state";
import { frame } from "../views/frame";
import { notes } from "../views/notes";
import { teachingControls } from "../views/options";
import { type Picture, slider } from "../views/slider";
import { thresholdBox } from "../views/threshold-box";

/** How long the threshold must stay on an answer to earn its tick, in milliseconds. */
const REST = 1500;

export interface Verdict {
  solved: boolean;
  message: string;
}

export const right = (message: string): Verdict => ({ solved: true, message });
export const wrong = (message: string): Verdict => ({ solved: false, message });

export interface Words {
  /** The positive and the negative class. */
  positive: string;
  negative: string;
  /** Whether higher scores are the suspicious ones. */
  higher: boolean;
  /** Whether the data is the teacher's own, and not the tumours. */
  own: boolean;
}

interface Parts {
  stage: Member[];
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
  build(session: Session, signal: AbortSignal, words: Words, recheck: () => void): Parts;
}

/** Marks the ends of a term in bold, with a character that no class name holds. */
export const term = (text: string): string => `\u0000${text}\u0000`;

/** Hold a check back until the threshold, or something else, has moved. */
export function onceMoved(session: Session, check: (now: Snapshot) => Verdict): Parts["check"] {
  const start = session.now;
  let moved = false;
  return (now) => {
    moved ||=
      now.point.threshold !== start.point.threshold || !holds(basisOf(start.state), now.state);
    return moved ? check(now) : null;
  };
}

/** The slider under its box, with buttons for single steps: a finger is wider than a case. */
export function levers(session: Session, signal: AbortSignal, over?: Picture, whose = ""): View[] {
  const box = thresholdBox(session);
  const buttons = [-1, 1].map((towards) =>
    button(towards < 0 ? "←" : "→", () => session.step(towards), {
      "aria-label": `One step ${towards < 0 ? "left" : "right"}`,
    }),
  );
  const name = h("strong", { hidden: !whose }, `${whose}:`);
  const stepper = group("rw-controls rw-stepper", name, box, buttonRow(...buttons));
  return [stepper, slider(session, signal, over)];
}

export function lessonView(session: Session, signal: AbortSignal, lesson: Lesson, of: Classroom) {
  const { curve, scenario, state } = session.now;
  const { place = state.title ? undefined : of.lesson, about, own = false } = of;
  // Quoted, any name reads as an adjective.
  const [positive, negative] = curve.words.map((word) =>
    own && !curve.definition ? `“${word}”` : word,
  );
  const words = { positive, negative, own, higher: scenario.table.sign > 0 };
  const recheck = () => mark(session.now);
  const { stage, task, check, answer } = lesson.build(session, signal, words, recheck);
  const feedback = h("p", { class: "rw-feedback", role: "status" });

  function mark(now: Snapshot): void {
    // A hint is full of the very numbers that the class is asked to predict.
    const hidden = { solved: false, message: "Untick Hide the numbers to check." };
    const tried = check(now);
    const verdict = tried && now.state.hide_numbers ? hidden : tried;
    set(feedback, { "data-task": verdict ? (verdict.solved ? "solved" : "wrong") : "open" });
    write(feedback, verdict ? `${verdict.solved ? "✓ " : ""}${verdict.message}` : "");
    if (now.point.threshold !== solvedAt) clearTimeout(resting);
    if (verdict?.solved && now.point.threshold !== solvedAt) resting = setTimeout(credit, REST);
    solvedAt =
      verdict?.solved || now.point.threshold === solvedAt ? now.point.threshold : undefined;
  }
  let solvedAt: number | undefined;

  // Passing through the answer in a drag, a sweep or a run of steps is not finding it.
  let resting: ReturnType<typeof setTimeout> | undefined;
  let isPressed = false;
  onPress(signal, (isDown) => {
    isPressed = isDown;
  });
  function credit(): void {
    const isSweeping = feedback.closest(".rw")?.querySelector(".rw-play[aria-pressed=true]");
    if (isPressed || isSweeping) resting = setTimeout(credit, REST);
    else if (!signal.aborted) feedback.dispatchEvent(new CustomEvent("solved", { bubbles: true }));
  }

  /** The text says to press an arrow, so that must work before the slider has the focus. */
  function stepByKey(event: KeyboardEvent): void {
    const [root, target] = [feedback.closest<HTMLElement>(".rw"), event.target as Element];
    const towards = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isOurs = root?.offsetParent && (root.contains(target) || root.closest(".rw-page"));
    if (!towards || !isOurs || event.altKey || event.metaKey) return;
    if (root.querySelector("[role=slider]") && !target.matches("input, [role=slider]"))
      session.step(towards);
  }
  addEventListener("keydown", stepByKey, { signal, capture: true });

  const paragraphs = lesson.text(words).map((text) => stressed(h("p"), text.split("\u0000")));
  const title = h("div", { class: "rw-lesson-title", role: "heading", "aria-level": 2 });
  set(title, { title: state.title || undefined });
  write(title, (place ? `${place}. ` : "") + (state.title || lesson.title));
  const views = [
    group("rw-header", title, group("rw-teacher", ...teachingControls(session))),
    h("div", "rw-text", ...paragraphs, ...(about ? [h("p", "rw-about-data", about)] : [])),
    h("div", "rw-task", h("p", {}, h("strong", {}, "Your task. "), task), answer ?? ""),
    group("rw-stage", ...stage, notes(session, { withAdvice: false })),
  ];
  return frame(session, signal, "rw-lesson", ...views, { el: feedback, update: mark });
}
