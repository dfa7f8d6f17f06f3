import { shareOf } from "../core/axis";
import { button, prefersStillness, set } from "../dom";
import type { Session } from "../session";

const SWEEP_MILLISECONDS = 10_000;

/** Sweeps from flagging nothing to flagging everything, and stops when anything else moves. */
export function playButton(session: Session, signal: AbortSignal): HTMLElement {
  let frame: number | undefined;
  const el = button("", () => (frame === undefined ? play() : stop()), "rw-play");
  el.title = el.ariaLabel = "Sweep the threshold";

  function stop(): void {
    if (frame !== undefined) cancelAnimationFrame(frame);
    frame = undefined;
    set(el, { "aria-pressed": "false" });
  }

  function play(): void {
    const { curve, point, scenario } = session.now;
    const flip = (share: number) => (scenario.table.sign > 0 ? 1 - share : share);
    const paused = point.threshold === reached && point.fn + point.tn > 0;
    const done = paused ? flip(shareOf(curve.axis, point.threshold)) : 0;
    const began = performance.now() - done * SWEEP_MILLISECONDS;
    // For those who want less motion, it moves in ten still steps.
    const steps = prefersStillness() ? 10 : 1000;
    reached = session.threshold;
    const tick = () => {
      if (signal.aborted || session.threshold !== reached) return stop();
      const progress =
        Math.floor(((performance.now() - began) / SWEEP_MILLISECONDS) * steps) / steps;
      session.slide(flip(progress), 1000);
      reached = session.threshold;
      if (progress >= 1) stop();
      else frame = requestAnimationFrame(tick);
    };
    set(el, { "aria-pressed": "true" });
    tick();
  }

  let reached = Number.NaN;
  stop();
  return el;
}
