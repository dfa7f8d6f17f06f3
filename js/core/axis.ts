import { above, deviate } from "./normal";
import { clamp } from "./numbers";

export type Transform = "linear" | "log" | "logit" | "probit";
export type Tick = [position: number, label: string];

/** An axis whose range is known, in transformed units. */
export interface Scale {
  transform: Transform;
  domain: [number, number];
  ticks: Tick[];
}

export interface ScoreAxis extends Scale {
  /** The thresholds at the far left and right: one flags everything, the other nothing. */
  ends: [number, number];
  /** Thresholds between the histogram's bins; null where each score has its own bar. */
  edges: number[] | null;
  bar_width: number;
}

export function forward(transform: Transform, value: number): number {
  if (transform === "linear") return value;
  if (transform === "log") return Math.log10(Math.max(value, 0));
  if (transform === "probit") return deviate(value);
  const inside = clamp(value, 0, 1);
  return Math.log10(inside) - Math.log10(1 - inside);
}

export function inverse(transform: Transform, position: number): number {
  if (transform === "linear") return position;
  if (transform === "probit") return above(-position);
  return transform === "log" ? 10 ** position : 1 / (1 + 10 ** -position);
}

/** How far along the axis a position lies, from 0 to 1 between its ends. */
export const along = ({ domain: [low, high] }: Scale, position: number): number =>
  (position - low) / (high - low);

export const shareOf = (scale: Scale, value: number): number =>
  clamp(along(scale, forward(scale.transform, value)), 0, 1);

export const valueAt = ({ transform, domain: [low, high] }: Scale, share: number): number =>
  inverse(transform, low + share * (high - low));
