// Generated from roc_widget/browser/protocol.py, which explains each field. Do not edit.

export interface Basis {
  version: string;
  amounts: number;
  costs: Record<"tp" | "fp" | "fn" | "tn" | "review", number | null> | null;
  prevalence: number | null;
  zone: boolean;
}

export interface Found {
  threshold: number;
  reviewFrom: number | null;
  complete: boolean;
}

export interface Matched {
  match: "threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate";
  version: string;
  prevalence: number | null;
  leader: number;
  thresholds: number[];
}

export interface Query {
  goal: Goal;
  curve: number;
  basis: Basis;
}

export interface Searched {
  source: "find" | "each" | "opening" | "rule";
  curve: string;
  goal: Goal | null;
  found: Found | null;
  basis: Basis;
}

export interface Stability {
  query: Query;
  interval: [number, number];
  draws: number;
  inSample: number | null;
  outOfBag: number | null;
}

export interface Packed {
  type: string;
  bytes: ArrayBufferView | string;
}

export interface DetectorState {
  missed: number;
  unit: string;
  units: number | null;
}

export interface TableState {
  sign: number;
  bits: number;
  complete: boolean;
  thresholds: Packed | Float64Array | null;
  everything: number;
  cases: number;
  labelled: number | null;
  hasUnknown: boolean;
  detector: DetectorState | null;
  columns: Record<string, Packed | Float64Array>;
  isWeighted: boolean;
  bySide: boolean;
  isFair: boolean;
  penalties: number[][] | null;
  costSigns: Record<string, number>;
}

export interface CurveState {
  id: string;
  name: string;
  shortName: string;
  table: TableState;
  axis: ScoreAxis;
  axes: Record<"scores" | "observed" | "log_rates" | "deviates", Scale>;
  family: number;
  series: Record<string, [Packed | Float64Array, Packed | Float64Array]>;
  words: [string, string];
  definition: string;
  scoreName: string;
  provenance: string | null;
  levels: string[] | null;
  clusters: number | null;
  notProbabilities: string;
  auc: number | null;
  aucInterval: [number, number] | null;
  aucNote: string;
  eer: number | null;
  averagePrecision: number | null;
  prevalenceRange: [number, number] | null;
  brier: number | null;
  notes: string[];
}

export interface TestState {
  difference: number;
  interval: [number, number] | null;
  p: number | null;
}

export interface ClassSummary {
  columns: string[];
  rows: ((number | null)[])[];
  averages: string[];
}

export interface ClassesState {
  rows: Packed | Float64Array;
  cells: Packed | Float64Array;
  counts: Packed | Float64Array;
  summary: ClassSummary;
  labels: Record<string, string>;
  tiles: string[];
  aliases: Record<string, string>;
}

export interface DataState {
  version: string;
  amounts: number;
  edition: string;
  pooled: boolean;
  kind: Kind;
  tiles: string[];
  unknown: string[];
  costColumns: Record<string, string>;
  matches: ("threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate")[];
  curves: CurveState[];
  tests: Record<string, TestState>;
  classes: ClassesState | null;
  overallAuc: number | null;
  places: number[] | null;
  aboutRule: string[];
  hasChanged: boolean;
  changedPeriods: number[];
  isExcused: boolean;
}

export interface ExactRow {
  curve: number;
  threshold: number;
  totals: Record<string, number>;
  matrix: Packed | Float64Array | null;
}

export interface Tested {
  curve: number;
  limit: Limit;
  confidence: number | null;
  per: number | null;
  standing: "promised" | "met" | "unknown" | "missed" | "broken";
  promised: [number, number][];
  broken: [number, number][];
}

export interface Exact {
  basis: Basis;
  selected: number;
  match: "threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate";
  thresholds: number[];
  reviewFrom: number | null;
  rows: ExactRow[];
  tested: Tested[];
  watched: Tested[];
}

export interface FirstView {
  panels: (string | [string, string])[];
  metrics: string[] | null;
  overlays: string[];
}

export interface Light {
  threshold: number;
  title: string;
  panels: (string | [string, string])[];
  metrics: string[] | null;
  scale: string;
  costs: Record<"tp" | "fp" | "fn" | "tn" | "review", number | null> | null;
  prevalence: number | null;
  pinned: number | null;
  review_from: number | null;
  overlays: string[];
  shaded: [number, number] | null;
  hide_numbers: boolean;
  large_type: boolean;
  trend: string;
  selected: number;
  match: "threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate";
  _thresholds: (number | null)[];
  _searches: (Searched | null)[];
  _limits: (Goal | null)[];
  _matched: Matched | null;
  _stability: Stability | null;
  _back_to_all: boolean;
  _pinned_from: number | null;
  _first_view: FirstView;
  _labels: Record<string, string>;
  _panels: Record<string, Panel>;
}

export interface Saved {
  _data: DataState;
  _exact: Exact | null;
}

export interface State {
  threshold: number;
  title: string;
  panels: (string | [string, string])[];
  metrics: string[] | null;
  scale: string;
  costs: Record<"tp" | "fp" | "fn" | "tn" | "review", number | null> | null;
  prevalence: number | null;
  pinned: number | null;
  review_from: number | null;
  overlays: string[];
  shaded: [number, number] | null;
  hide_numbers: boolean;
  large_type: boolean;
  trend: string;
  selected: number;
  match: "threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate";
  _thresholds: (number | null)[];
  _searches: (Searched | null)[];
  _limits: (Goal | null)[];
  _matched: Matched | null;
  _stability: Stability | null;
  _back_to_all: boolean;
  _pinned_from: number | null;
  _first_view: FirstView;
  _labels: Record<string, string>;
  _panels: Record<string, Panel>;
  _data: DataState;
  _exact: Exact | null;
}

export interface Fine {
  edition: string;
  data: DataState | null;
  exact: Exact | null;
}

export interface Dials {
  separation: number;
  spread: number;
  prevalence: number;
  n: number;
}

export interface Task {
  text: string[];
  prompt: string;
  goal: Goal;
  curve: number;
  answer: number;
  best: number;
  leeway: number;
  topic: "costs" | "fairness" | null;
}

export interface Classroom {
  lesson?: number;
  task?: Task;
  tab?: string;
  place?: number;
  about?: string;
  own?: boolean;
  presets?: Record<string, Dials>;
  ranges?: Record<string, [number, number]>;
  axes?: Record<"scores" | "observed" | "log_rates" | "deviates", Scale>;
}

export interface ClassroomExtras {
  separation: number;
  spread: number;
  n: number;
  seed: number;
  _classroom: Classroom;
}

export interface FigureIds {
  figure: string;
  marks: string[];
  colors: string[][];
  scales: Record<string, string>;
  axes: Record<string, string>;
  labels: Record<string, string>;
}

export interface NotebookExtras {
  _watched: boolean;
  _figures: Record<string, FigureIds>;
  _edits: Record<string, [[string, number], unknown, string | null]>;
}

export interface Other {
  goal: Goal;
  found: Found;
  shares: (number | null)[];
}

export interface Result {
  found: Found | null;
  forced: "all" | "none" | null;
  others: Other[];
  shortfalls: Shortfall[];
  isMet: boolean;
}

export interface RowsQuery {
  curve: number;
  cell: "tp" | "fp" | "fn" | "tn" | "review_positive" | "review_negative";
  reverse: boolean;
  threshold: number;
  reviewFrom: number | null;
  version: string;
}

export interface Field {
  name: string;
  text: string;
  picture: string | null;
  sound: string | null;
}

export interface Card {
  row: number;
  fields: Field[];
}

export interface RowsPreview {
  cards: Card[];
  hasAllColumns: boolean;
}

export interface Given {
  row: number;
  answer: "positive" | "negative" | "skip" | null;
  corrects: boolean;
}

export interface DeskQuery {
  given: Given | null;
  held: number[];
}

export interface Desk {
  queue: number[];
  cards: Card[];
  last: number | null;
  answers: number;
  words: [string, string];
}

export interface Progress {
  progress: string[];
  answers: number;
}

export interface PastAnswer {
  card: Card;
  answer: "positive" | "negative" | "skip";
}

export interface Questions {
  best: [Query, Result];
  each: [Query, (Found | null)[]];
  bootstrap: [Query, Stability];
  rows: [RowsQuery, RowsPreview];
  fine: [null, Fine];
  desk: [DeskQuery, Desk];
  past: [number, PastAnswer[]];
}

export interface Request {
  id: string;
  ask: string;
  details: unknown;
}

export interface Reply {
  id: string;
  result: unknown;
  error: string | null;
}

export interface Pushed {
  fine: Fine;
}

export interface AtRest {
  changes: Record<string, unknown>;
}

export interface Goal {
  metric: string;
  limits: Limit[];
  confidence: number | null;
  per: number | null;
}

export interface ScoreAxis {
  transform: "linear" | "log" | "logit" | "probit";
  domain: [number, number];
  ticks: [number, string][];
  ends: [number, number];
  edges: number[] | null;
  bar_width: number;
}

export interface Scale {
  transform: "linear" | "log" | "logit" | "probit";
  domain: [number, number];
  ticks: [number, string][];
}

export interface Kind {
  name: string;
  layout: "single" | "compare" | "folds";
  matches: ("threshold" | "recall" | "fpr" | "flagged" | "flagged_share" | "separate")[];
  metrics: string[];
  summaries: string[];
  same_rows: boolean;
  own_axes: boolean;
  has_all: boolean;
  are_labels: boolean;
}

export interface Limit {
  metric: string;
  sign: number;
  bound: number;
}

export interface Panel {
  name: string;
  title: string;
  x: Axis;
  y: Axis;
  marks: Mark[];
  margin: [number, number, number, number];
  figure: string | null;
  steps: boolean;
  needs_probabilities: boolean;
  of_all_classes: boolean;
}

export interface Shortfall {
  limit: Limit;
  reach: number | null;
  held: boolean;
  clusters: [number, number] | null;
}

export interface Axis {
  metric: string;
  label: string;
  transform: "linear" | "log" | "logit" | "probit";
  domain: [number, number] | null;
  ticks: [number, string][];
  floor: number | null;
  own: "scores" | "observed" | "log_rates" | "deviates" | null;
}

export interface Mark {
  kind: "line" | "area" | "points";
  source: "curve" | "traced" | "point" | "points" | "pinned" | "guides" | "rule" | "review_point" | "review_rule" | "review_bars" | "random" | "perfect" | "worst" | "everything" | "nothing" | "ceiling" | "diagonal" | "mean" | "spread" | "bars" | "flagged_bars" | "series";
  colors: string[];
  of: string | null;
  curve: number | "all" | "lit" | null;
  size: number;
  opacity: number;
  dash: number[];
  when: string | null;
  legend: string | null;
}

export const STATE_KEYS = ["threshold", "title", "panels", "metrics", "scale", "costs", "prevalence", "pinned", "review_from", "overlays", "shaded", "hide_numbers", "large_type", "trend", "selected", "match", "_thresholds", "_searches", "_limits", "_matched", "_stability", "_back_to_all", "_pinned_from", "_first_view", "_labels", "_panels", "_data", "_exact"] as const;

export const CLASSROOM_KEYS = ["separation", "spread", "n", "seed", "_classroom"] as const;

export const MARK_DEFAULTS = {"of": null, "curve": null, "size": 2, "opacity": 1, "dash": [], "when": null, "legend": null};
