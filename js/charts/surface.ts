import type { Scale } from "../core/axis";
import type { Mark, Panel } from "./spec";

/** Positions in the axes' transformed units. NaN breaks a line and hides a point. */
export type Shape = [x: number, y: number][];

export interface Scales {
  x: Scale;
  y: Scale;
}

/** Draws lines, areas and points, and knows nothing of what they mean. */
export interface Surface {
  el: HTMLElement;
  setScales(scales: Scales): void;
  setShape(index: number, shape: Shape): void;
  /** The scales really in use, if the user can zoom; null while the user's own tool is active. */
  pointerScales?(scales: Scales): Scales | null;
}

export interface SurfaceRequest {
  panel: Panel;
  /** The chart's box, in which the surface may get ready out of sight. */
  box: HTMLElement;
  signal: AbortSignal;
  accept(surface: Surface): void;
}

/** What the style sheet and the tests know a mark by, on either surface. */
export const markAttributes = (mark: Mark) => ({
  "data-mark": mark.source,
  "data-curve": mark.curve ?? undefined,
  "data-dashed": mark.dash.length > 0,
});
