// What Python sends; see roc_widget/render/state.py and the widgets' traits.
import type { Panel } from "./charts/spec";
import type { Scale, ScoreAxis } from "./core/axis";
import type { Packed } from "./core/packed";
import type { Costs } from "./core/scenario";
import type { TableState, Tally } from "./core/table";

export interface CurveState {
  name: string;
  table: TableState;
  axis: ScoreAxis;
  /** The axis of the calibration panel's observed rates. */
  rateAxis: Scale;
  series: Record<string, [Packed, Packed]>;
  /** What to call the positive and the negative class. */
  words: [string, string];
  definition: string;
  scoreName: string;
  /** The names of the scores 0, 1, 2 and so on, if they have any. */
  levels: string[] | null;
  rows: number;
  clusters: number | null;
  eer: number | null;
  /** Why the scores are not probabilities; empty if they are. */
  notProbabilities: string;
  auc: number | null;
  aucInterval: [number, number] | null;
  aucNote: string;
  averagePrecision: number | null;
  brier: number | null;
  notes: string[];
}

export type Match = "threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate";

export interface Several {
  kind: "curve" | "model" | "group" | "fold" | "class";
  matches: Match[];
  /** DeLong's difference, its interval and its p-value, by "a,b". */
  tests: Record<string, [number, number | null, number | null, number | null]>;
}

export interface ExactRow {
  curve: number;
  threshold: number;
  tally: Tally;
  matrix?: Packed;
}

export interface ClassesState {
  /** Each entry: at this row of the table, this many cases enter this cell of the matrix. */
  rows: Packed;
  cells: Packed;
  counts: Packed;
  /** The tiles of the view of all classes, by metric. */
  labels: Record<string, string>;
  summary: { columns: string[]; rows: (number | null)[][]; averages: string[] };
}

export interface FigureIds {
  figure: string;
  marks: string[];
  /** The light colours that Python gave each mark. */
  colors: string[][];
  scales: Record<"x" | "y", string>;
  axes: Partial<Record<"x" | "y", string>>;
}

export type PanelKey = string | [string, string];

/** Every key, with the value that stands in where a widget has no such trait. */
export const DEFAULTS = {
  threshold: 0.5,
  title: "",
  panels: [] as PanelKey[],
  metrics: [] as string[],
  costs: null as Costs | null,
  prevalence: null as number | null,
  pinned: null as number | null,
  overlays: [] as string[],
  shaded: null as [number, number] | null,
  hide_numbers: false,
  large_type: false,
  selected: 0,
  match: "separate" as Match,
  _labels: {} as Record<string, string>,
  _reason: "",
  _parked: [] as number[],
  _several: null as Several | null,
  _curves: [] as CurveState[],
  _panels: {} as Record<string, Panel>,
  _figures: {} as Record<string, FigureIds>,
  _classes: null as ClassesState | null,
  _exact: {} as { rows?: ExactRow[]; matched?: { asked: unknown[]; thresholds: number[] } },
};

export type State = typeof DEFAULTS;

export const panelName = (key: PanelKey): string => (Array.isArray(key) ? key.join(":") : key);
