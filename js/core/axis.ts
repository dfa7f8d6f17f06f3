import { above, deviate } from "./normal";
import { clamp } from "./numbers";
import type { Scale, ScoreAxis } from "./protocol";

export type { Scale, ScoreAxis };
export type Transform = Scale["transform"];
export type Tick = Scale["ticks"][number];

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
