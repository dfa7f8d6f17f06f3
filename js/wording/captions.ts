// What the numbers are about. roc_widget/wording/captions.py writes the same.

import { averagePrecision } from "../core/areas";
import { count, counted, decimal, percent, rounded, span } from "../core/format";
import { defined, deviation, mean } from "../core/numbers";
import { isVague, type Snapshot } from "../snapshot";
import { isolated, neverProposed } from "./words";

/** How many cases there are, and how many of them are positive. */
export function aboutCases({ curve, scenario: { table } }: Snapshot): string[] {
  const [{ tp, fp }, { detector }] = [table.total, table.state];
  if (detector) {
    const place = detector.units ? ` in ${counted(detector.units, isolated(detector.unit))}` : "";
    const predictions = counted(table.cases - detector.missed, "prediction") + place;
    return [predictions, detector.missed ? neverProposed(table) : `${count(tp)} to find`];
  }
  const [share, word] = [percent(tp / (tp + fp)), isolated(curve.words[0])];
  const clusters = curve.clusters === null ? "" : ` in ${counted(curve.clusters, "cluster")}`;
  const all = `${count(table.cases)} cases${clusters}`;
  const definition = [
    ...(curve.provenance === "out of fold" ? ["scored out of fold"] : []),
    ...(curve.definition ? [`${word}: ${curve.definition}`] : []),
  ];
  if (table.labelled === 0) return [all, "no labels in use"];
  if (table.labelled) {
    const labelled = `${count(table.labelled)} of ${count(table.cases)} labelled`;
    const ends = curve.prevalenceRange;
    const positives = `${ends ? span(percent(ends[0]), percent(ends[1])) : `≈${share}`} ${word}`;
    return [labelled, ...(table.state.hasUnknown ? [] : [positives]), ...definition];
  }
  const positives = table.state.isWeighted
    ? `${share} ${word} by weight`
    : `${count(tp)} ${word} (${share})`;
  return [all, positives, ...definition];
}

/** What the counts are, where they are not plain counts of the sample. */
export function countedAs({ curve, scenario }: Snapshot): string {
  const { table, prevalence, population } = scenario;
  const parts = table.state.isWeighted ? ["weighted"] : table.labelled ? ["estimated"] : [];
  if (prevalence !== null) {
    const share = `${rounded(prevalence * 100, 4)}% ${curve.words[0]}`;
    parts.push(`rescaled to ${share}${population ? " overall" : ""}`);
  }
  return parts.join(", ");
}

const FIGURES: Record<string, (now: Snapshot) => string> = {
  auc(now) {
    const [{ kind, curves, members }, { auc, aucInterval, aucNote }] = [now, now.curve];
    if (kind.layout === "folds") {
      const areas = defined(members.map((fold) => curves[fold].auc ?? Number.NaN));
      return `mean AUC ${decimal(mean(areas))} ± ${decimal(deviation(areas))}`;
    }
    const interval = aucInterval && span(decimal(aucInterval[0]), decimal(aucInterval[1]));
    if (isVague(now)) return `AUC ${(auc !== null && interval) || "–"}`;
    const aside = [interval, aucNote].filter(Boolean).join(", ");
    return `AUC ${decimal(auc)}${aside && ` (${aside})`}`;
  },
  average_precision({ curve, scenario }) {
    if (scenario.prevalence === null || curve.auc === null)
      return `AP ${decimal(curve.averagePrecision)}`;
    return `AP ${scenario.table.complete ? "" : "≈"}${decimal(averagePrecision(scenario.risingRows))}`;
  },
  eer: ({ curve }) => `EER ${decimal(curve.eer)}`,
  accuracy_ratio: ({ curve: { auc } }) =>
    `accuracy ratio ${decimal(auc === null ? null : 2 * auc - 1)}`,
  brier_score: ({ curve: { brier } }) => (brier === null ? "" : `Brier ${decimal(brier)}`),
};

/** The figure beside a panel's title. */
export function summaryFigure(name: string, now: Snapshot): string {
  if (name !== "average_precision" && now.scenario.table.state.detector) return "";
  const exact = name !== "auc" && isVague(now) ? "" : FIGURES[name](now);
  const isMarked = now.scenario.table.labelled && !isVague(now);
  const text = isMarked ? exact.replace(/ (?=\d)/, " ≈") : exact;
  if (now.overview) return text && `right against wrong: ${text}`;
  const isOfOne = text && now.shown.length > 1 && !(name === "auc" && now.kind.layout === "folds");
  return isOfOne ? `${now.curve.shortName}: ${text}` : text;
}
