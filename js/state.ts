import type { Basis, Goal, Limit, State } from "./core/protocol";

export type PanelKey = State["panels"][number];

export const panelName = (key: PanelKey): string => (Array.isArray(key) ? key.join(":") : key);

/** The entry of `_thresholds` and `_searches` that the slider moves. */
export const slotOf = ({ match, selected, _thresholds }: State): number =>
  match === "separate" ? selected : _thresholds.length - 1;

/** The threshold that was asked for, whether or not its counts are known yet. */
export const thresholdOf = (state: State): number =>
  state._thresholds[slotOf(state)] ?? state.threshold;

export function basisOf({
  _data: { version, amounts },
  costs,
  prevalence,
  review_from,
}: State): Basis {
  return { version, amounts, costs, prevalence, zone: review_from !== null };
}

export const amountsKey = ({ costs, amounts }: Basis): string =>
  `${[amounts, costs?.tp, costs?.fp, costs?.fn, costs?.tn, costs?.review, !costs]}`;

const basisKey = (basis: Basis) =>
  `${[basis.version, basis.prevalence, basis.zone, amountsKey(basis)]}`;

/** Whether something that was worked out on this basis is still true. */
export const holds = (basis: Basis, state: State): boolean =>
  basisKey(basis) === basisKey(basisOf(state));

/** Whether the other curves are held at a rate or a count of the selected one's. */
export const isMatched = ({ match }: State): boolean =>
  match !== "threshold" && match !== "separate";

export const limitKey = ({ metric, sign, bound }: Limit): string => `${[metric, sign, bound]}`;

export const goalKey = ({ metric, limits, confidence }: Goal): string =>
  `${[metric, confidence, limits.map(limitKey)]}`;
