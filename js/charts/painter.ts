import type { Panel } from "../core/protocol";
import { derived } from "../latest";
import type { Snapshot } from "../snapshot";
import { isMoving, isOfCost, scalesOf, shapeOf } from "./shapes";
import type { Scales, Surface } from "./surface";

/** Returns a function that gives a panel's scales, working them out only when they can change. */
export const scaler = (panel: Panel): ((now: Snapshot) => Scales) =>
  derived(
    (now) => [...whatIsDrawn(now), isOfCost(panel) && now.state.review_from],
    (now) => scalesOf(panel, now),
  );

/** All that a chart's lines and their names depend on, but for the thresholds. */
export function whatIsDrawn({ scenarios, state, metrics }: Snapshot): unknown[] {
  return [scenarios, state.selected, `${[state.overlays, metrics, Object.values(state._labels)]}`];
}

/** Returns a function that brings a surface up to date, touching only what has changed. */
export function painter(panel: Panel, surface: Surface): (now: Snapshot) => void {
  const scalesFor = scaler(panel);
  const drawn: string[] = [];
  let last: { scales?: Scales; lit?: number | null } = {};
  return (now) => {
    const scales = scalesFor(now);
    const isNew = scales !== last.scales;
    if (isNew) surface.setScales(scales);
    panel.marks.forEach((mark, index) => {
      const moves = isMoving(mark);
      if (!isNew && !moves && !(mark.curve === "lit" && now.lit !== last.lit)) return;
      const shape = shapeOf(panel, mark, now, scales);
      const text = moves || !shape.length ? `${shape}` : "drawn";
      if (text === drawn[index] && !(shape.length && (isNew || !moves))) return;
      drawn[index] = text;
      surface.setShape(index, shape);
    });
    last = { scales, lit: now.lit };
  };
}
