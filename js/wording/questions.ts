// The questions that people come with, and the goal that each stands for.
import type { Goal, Limit } from "../core/protocol";
import type { Snapshot } from "../snapshot";
import { isolated } from "./words";

export type Aim = Pick<Goal, "metric" | "limits">;

export interface Question {
  /** The words before and after its number. They start with a verb. */
  words(positive: string, negative: string, unit: string): [string, string];
  /** The same verb, as it stands after "to be sure of". */
  doing?: string;
  usual?: number;
  /** What to optimise, and the metrics that its number limits: from below (1) or above (-1). */
  metric: string;
  limited?: string[];
  sign?: number;
  isOfZone?: boolean;
}

export const QUESTIONS: Record<string, Question> = {
  catch: {
    words: (positive) => ["Catch at least", `% of the ${positive} cases`],
    doing: "catching",
    usual: 90,
    metric: "specificity",
    limited: ["recall"],
    sign: 1,
  },
  right: {
    words: () => ["Be right at least", "% of the time when flagging"],
    doing: "being",
    usual: 90,
    metric: "recall",
    limited: ["precision"],
    sign: 1,
  },
  alarms: {
    words: (_, negative) => ["Raise at most", `% false alarms among the ${negative} cases`],
    doing: "raising",
    usual: 1,
    metric: "recall",
    limited: ["fpr"],
    sign: -1,
  },
  per_unit: {
    words: (_, __, unit) => ["Raise at most", `false alarms per ${unit}`],
    doing: "raising",
    usual: 1,
    metric: "recall",
    limited: ["fp_per_unit"],
    sign: -1,
  },
  capacity: {
    words: () => ["Flag at most", "cases"],
    usual: 200,
    metric: "flagged",
    limited: ["flagged"],
    sign: -1,
  },
  cost: { words: () => ["A miss is", "times as bad as a false alarm"], usual: 5, metric: "cost" },
  balance: { words: () => ["Balance the two errors", ""], metric: "youden" },
  f1: { words: () => ["Balance precision and recall (F1)", ""], metric: "f1" },
  both: {
    words: () => ["Get at least", "% of each class right, with the fewest reviews"],
    doing: "getting",
    usual: 90,
    metric: "reviewed",
    limited: ["recall", "specificity"],
    sign: 1,
    isOfZone: true,
  },
  workload: {
    words: () => ["Review at most", "% of the cases, with the least harm from the rest"],
    doing: "reviewing",
    usual: 20,
    metric: "cost",
    limited: ["reviewed_share"],
    sign: -1,
    isOfZone: true,
  },
  other: { words: () => ["Something else", ""], metric: "" },
};

export const wordsOf = ({ words }: Question, { curve }: Snapshot): [string, string] =>
  words(
    isolated(curve.words[0]),
    isolated(curve.words[1]),
    isolated(curve.table.detector?.unit ?? ""),
  );

/** One false alarm is no plural. */
export const afterNumber = (words: string, number: unknown): string =>
  `${number}` === "1" ? words.replace(/^false alarms/, "false alarm") : words;

export const isPercent = ({ words }: Question): boolean => words("", "", "")[1].startsWith("%");

/** What serves as well, where the data cannot tell what a question would optimise. */
const STAND_INS: Record<string, string> = { recall: "flagged", specificity: "precision" };

export function metricOf({ metric }: Question, { state }: Snapshot): string {
  const { unknown } = state._data;
  const other = unknown.includes(metric) ? STAND_INS[metric] : undefined;
  return other && !unknown.includes(other) ? other : metric;
}

export const limitsOf = ({ limited = [], sign = 0 }: Question, bound: number): Limit[] =>
  limited.map((metric) => ({ metric, sign, bound }));

/** The name of the question that a goal answers. */
export function questionFor({ metric, limits }: Aim, now: Snapshot): string {
  const asked = JSON.stringify(limits.map(({ metric, sign, bound }) => ({ metric, sign, bound })));
  const fits = (question: Question) =>
    metricOf(question, now) === metric &&
    Boolean(question.isOfZone) === now.outcome.hasZone &&
    JSON.stringify(limitsOf(question, limits[0]?.bound)) === asked;
  return (!now.overview && Object.keys(QUESTIONS).find((key) => fits(QUESTIONS[key]))) || "other";
}
