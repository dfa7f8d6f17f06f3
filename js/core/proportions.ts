// The limits of a proportion. roc_widget/stats/proportions.py has the same, and explains them.

import { clamp } from "./numbers";
import { FEW_EVENTS, NOTHING } from "./protocol";

/** Wilson's score limit for a proportion: the upper one, or with a negative z the lower. */
function wilson(share: number, size: number, z: number): number {
  if (share === Number(z > 0)) return share;
  if (z && size < 1000 * NOTHING) return Number(z > 0);
  const spread = (z * z) / size;
  const reach = z * Math.sqrt((share * (1 - share)) / size + spread / (4 * size));
  return clamp((share + spread / 2 + reach) / (1 + spread), 0, 1);
}

/** Wilson's limit, moved out to the Poisson one where a few events stand near 0 or 1. */
export function limit(share: number, size: number, z: number): number {
  const [plain, near] = [wilson(share, size, z), z < 0 ? share : 1 - share];
  if (near * size >= FEW_EVENTS || near > 0.5) return plain;
  const root = 1 - Math.abs(z) / (3 * Math.sqrt(Math.max(near * size, NOTHING)));
  const poisson = near * Math.max(root, 0) ** 3;
  return z < 0 ? Math.min(plain, poisson) : Math.max(plain, 1 - poisson);
}

/** Very nearly Clopper and Pearson's exact limit, in a form that is quick to work out. */
export function carefulLimit(share: number, size: number, z: number): number {
  if (z < 0) return 1 - carefulLimit(1 - share, size, -z);
  const hits = share * size + Math.min(z, 1);
  const misses = (1 - share) * size;
  const plain = limit(share, size, z);
  if (hits < 0.5) return plain;
  const [a, b] = [1 / (9 * hits), 1 / (9 * Math.max(misses, 0.5))];
  const spread = Math.sqrt(Math.max(a * (1 - b) ** 2 + b * (1 - a) ** 2 - a * b * z * z, 0));
  const root = ((1 - a) * (1 - b) + z * spread) / Math.max((1 - b) ** 2 - b * z * z, 1e-9);
  return Math.max(plain, 1 - misses / Math.max(hits * root ** 3 + misses, NOTHING));
}
