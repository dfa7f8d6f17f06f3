// Numbers as text. roc_widget/panels/formats.py writes the same, which a test checks.
import { TOTALS } from "./protocol";

const DASH = "–";
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const minus = (text: string) => text.replace(/^-/, "−");

export function count(value: number): string {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return DASH;
  if (Number.isInteger(value) || size >= 1000) return minus(GROUPED.format(value || 0));
  return minus(size >= 10 ? value.toFixed(1) : String(Number(value.toPrecision(3))));
}

/** Round, but not so far that a value reads as exactly 0 or `top` when it is not. */
export function decimal(value: number | null, places = 3, top = 1): string {
  if (value === null || Number.isNaN(value)) return DASH;
  if (Math.abs(value) >= 100) return count(value);
  const isEnd = (number: number) => number === 0 || Math.abs(number) === top;
  const fixed = (to: number) => Number(value.toFixed(to));
  // What is left after seven places is rounding error, as in 0.1 + 0.2 - 0.3.
  while (isEnd(fixed(places)) && !isEnd(fixed(7))) places++;
  return minus((fixed(places) || 0).toFixed(places));
}

export function percent(share: number): string {
  const places = share > 0 && share < 0.095 ? 1 : 0;
  return Number.isNaN(share) ? DASH : `${decimal(rounded(share * 100), places, 100)}%`;
}

export const isCount = (name: string): boolean => TOTALS.includes(name);

export const metricValue = (name: string, value: number): string =>
  isCount(name) ? count(value) : decimal(value);

export const signed = (text: string): string => (/^[−–]|^[0.]+$/.test(text) ? text : `+${text}`);

export const span = (low: string, high: string): string =>
  low.startsWith("−") ? `${low} to ${high}` : `${low}–${high}`;

/** A tick's label, such as 200K. */
export function compact(value: number): string {
  const power = [1e3, 1e6, 1e9, 1e12].filter((size) => Math.abs(value) >= size).length;
  return minus(`${rounded(value / 1000 ** power, 3)}${["", "K", "M", "B", "T"][power]}`);
}

/** Write a metric's interval. */
export function intervalText(name: string, [low, high]: [number, number]): string {
  if (isCount(name)) {
    const places = 1 - Math.floor(Math.log10(Math.min(high - low, 10) || 1));
    const written = (end: number) => count(Number(end.toFixed(Math.min(places, 100))));
    return span(written(low), written(high));
  }
  // Two places would blur a narrow interval into one number.
  const places = high - low < 0.02 ? 3 : low < 10 ? 2 : 1;
  return span(decimal(low, places), high === Infinity ? "∞" : decimal(high, places));
}

/** A number as typed, or NaN. A comma before three digits groups them, as the widget's own does. */
export function parseNumber(typed: string): number {
  const withoutCurrency = typed.replace(/\p{Sc}/u, "");
  const bare = withoutCurrency.trim().replace("−", "-");
  const isGrouped = /^[-+]?[1-9]\d{0,2}([,\s'_]\d{3})+(\.\d*)?$/.test(bare);
  const text = isGrouped ? bare.replace(/[,\s'_]/g, "") : bare;
  const [, digits, isPercent] = /^([-+]?[\d.,]+(?:e[-+]?\d+)?)\s*(%?)$/i.exec(text) ?? [];
  const value = Number(digits?.replace(",", "."));
  if (!Number.isFinite(value)) return Number.NaN;
  return isPercent ? Number((value / 100).toPrecision(15)) : value;
}

/** By default it takes out the error that a change of unit leaves, as in 0.07 × 100. */
export const rounded = (value: number, digits = 12): number => Number(value.toPrecision(digits));

export const counted = (number: number, one: string, many = `${one}s`): string =>
  `${count(number)} ${number === 1 ? one : many}`;

export const levelText = (level: number): string => `${rounded(100 * level)}%`;
