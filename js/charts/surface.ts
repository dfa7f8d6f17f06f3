import type { Scale } from "../core/axis";
import { type Mark, type Panel, SERIES } from "../core/protocol";

/** Positions in the axes' transformed units. NaN breaks a line and hides a point. */
export type Shape = [x: number, y: number][];

export const through = (xs: number[], ys: number[]): Shape => xs.map((x, nth) => [x, ys[nth]]);

export interface Scales {
  x: Scale & { label: string };
  y: Scale & { label: string };
}

/** Draws lines, areas and points, and knows nothing of what they mean. */
export interface Surface {
  setScales(scales: Scales): void;
  setShape(index: number, shape: Shape): void;
}

/** One view of a figure that the host keeps current by itself. */
export interface Mounted {
  el: HTMLElement;
  /** Show only some of the x axis's labels. */
  setTicks(ticks: Scale["ticks"]): void;
  /** The scales really in use, since the user can zoom; null while their own tool is active. */
  pointerScales(scales: Scales): Scales | null;
}

export interface Figures {
  /** Get a figure ready in the box, out of sight. Null if the host has none to offer. */
  mount(panel: Panel, box: HTMLElement, signal: AbortSignal): Promise<Mounted | null>;
}

/** The colour of a mark's nth point. */
export const colorAt = ({ color }: Mark, nth: number): string =>
  color === "series" ? `series${nth % SERIES}` : color;

/** What the style sheet and the tests know a mark by, on either surface. */
export const markAttributes = (mark: Mark) => ({
  "data-mark": mark.source,
  "data-curve": typeof mark.curve === "number" ? mark.curve : undefined,
  "data-dashed": mark.dash.length > 0,
});
