import { shareOf } from "../../core/axis";
import type { Snapshot } from "../../snapshot";

/** Say how to get from the current threshold to the nearest of these rows. */
export function wayTo({ scenario: { table }, point, curve }: Snapshot, rows: number[]): string {
  const current = Number(point.source);
  const [nearest] = [...rows].sort((a, b) => Math.abs(a - current) - Math.abs(b - current));
  const [way, arrow] = (nearest - current) * table.sign > 0 ? ["left", "←"] : ["right", "→"];
  const distance =
    shareOf(curve.axis, table.shortThreshold(nearest)) - shareOf(curve.axis, point.threshold);
  if (Math.abs(distance) >= 0.03) return `Move the threshold ${way}.`;
  return Math.abs(nearest - current) <= 8
    ? `Very close: step ${way} with the ${arrow} button.`
    : `Move the threshold a little ${way}.`;
}
