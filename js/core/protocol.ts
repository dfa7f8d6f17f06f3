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
  basis: Basis;
  found: Found | null;
  earlier: Searched | null;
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
  curve?: CurveState;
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
  color: string;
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

export const PROMISABLE: Record<string, number> = {"recall": 0, "fnr": 0, "fpr": 0, "specificity": 0, "flagged_share": 0, "reviewed_share": 0, "precision": 1, "npv": 1, "fdr": -1, "fp_per_unit": -1};

export const ROUNDING = 1e-12;

export const TOTALS = ["flagged", "reviewed", "cost"];

export const FEW_CASES = 10;

export const HUGE = 1e+50;

export const TRACE = 1e-100;

export const HIGH_SHARES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999];

export const ROUND_NUMBERS = [1e-05, 2e-05, 5e-05, 0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0, 10000.0, 20000.0, 50000.0, 100000.0, 200000.0, 500000.0, 1000000.0, 2000000.0, 5000000.0, 10000000.0, 20000000.0, 50000000.0, 100000000.0, 200000000.0, 500000000.0, 1000000000.0, 2000000000.0, 5000000000.0];

export const RULE_OUT = ["recall", "fnr", "npv", "lr_negative"];

export const WIDE = 0.3;

export const SERIES = 10;

export const FEW_EVENTS = 3.5;

export const NOTHING = 1e-12;

export const PREMISE = ", if the model was not trained on these rows";

export const LOPSIDED = "Rows with no label were dropped more often at some scores, so nothing can be promised.";

export const AIMS: Record<string, string> = {"flagged": "most cases flagged", "cost": "lowest total cost", "youden": "best balance of the two errors (Youden's J)"};

export const AXIS_DEFAULTS = {"label": "", "transform": "linear", "domain": null, "ticks": [], "floor": null, "own": null};

export const MARK_DEFAULTS = {"of": null, "curve": null, "size": 2, "opacity": 1, "dash": [], "when": null, "legend": null};

export const ZERO_IF_UNDEFINED = ["precision", "recall", "f1", "f2"];

export const MOST_UNKNOWN = 0.2;

export const CROWD = 30;

export const ZONE_LABELS: Record<string, string> = {"reviewed": "Cases to review", "reviewed_share": "Share to review"};

export const DECLARED = {"precision": {"label": "Precision", "formula": "TP / (TP + FP)", "better": 1, "cells": ["tp", "fp"], "is_share": true, "hits": ["tp"], "among": ["tp", "fp"]}, "recall": {"label": "Recall", "formula": "TP / (TP + FN)", "better": 1, "cells": ["tp", "fn"], "is_share": true, "hits": ["tp"], "among": ["tp", "fn"]}, "specificity": {"label": "Specificity", "formula": "TN / (TN + FP)", "better": 1, "cells": ["tn", "fp"], "is_share": true, "hits": ["tn"], "among": ["tn", "fp"]}, "fpr": {"label": "False positive rate", "formula": "FP / (FP + TN)", "better": -1, "cells": ["fp", "tn"], "is_share": true, "hits": ["fp"], "among": ["fp", "tn"]}, "fnr": {"label": "False negative rate", "formula": "FN / (FN + TP)", "better": -1, "cells": ["fn", "tp"], "is_share": true, "hits": ["fn"], "among": ["fn", "tp"]}, "npv": {"label": "NPV", "formula": "TN / (TN + FN)", "better": 1, "cells": ["tn", "fn"], "is_share": true, "hits": ["tn"], "among": ["tn", "fn"]}, "fdr": {"label": "False discovery rate", "formula": "FP / (FP + TP)", "better": -1, "cells": ["fp", "tp"], "is_share": true, "hits": ["fp"], "among": ["fp", "tp"]}, "accuracy": {"label": "Accuracy", "formula": "(TP + TN) / (TP + FP + FN + TN)", "better": 1, "is_share": true, "hits": ["tp", "tn"], "among": ["tp", "fp", "fn", "tn"]}, "balanced_accuracy": {"label": "Balanced accuracy", "formula": "(TP / (TP + FN) + TN / (TN + FP)) / 2", "better": 1, "is_share": true}, "f1": {"label": "F1", "formula": "2 × TP / (2 × TP + FP + FN)", "better": 1, "cells": ["tp", "fp", "fn"], "is_share": true}, "f2": {"label": "F2", "formula": "5 × TP / (5 × TP + FP + 4 × FN)", "better": 1, "cells": ["tp", "fp", "fn"], "is_share": true}, "mcc": {"label": "MCC", "formula": "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))", "better": 1}, "kappa": {"label": "Cohen's kappa", "formula": "2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))", "better": 1}, "youden": {"label": "Youden's J", "formula": "TP / (TP + FN) − FP / (FP + TN)", "better": 1}, "closest_topleft": {"label": "Distance to top left", "formula": "√((FN / (TP + FN))² + (FP / (FP + TN))²)", "better": -1}, "lr_positive": {"label": "Likelihood ratio +", "formula": "(TP / (TP + FN)) / (FP / (FP + TN))", "better": 1}, "lr_negative": {"label": "Likelihood ratio −", "formula": "(FN / (TP + FN)) / (TN / (FP + TN))", "better": -1}, "lift": {"label": "Lift", "formula": "(TP / (TP + FP)) / ((TP + FN) / (TP + FP + FN + TN))", "better": 1}, "flagged": {"label": "Flagged", "formula": "TP + FP", "better": 0, "cells": []}, "flagged_share": {"label": "Share flagged", "formula": "(TP + FP) / (TP + FP + FN + TN)", "better": 0, "cells": [], "is_share": true, "hits": ["tp", "fp"], "among": ["tp", "fp", "fn", "tn"]}, "fp_per_unit": {"label": "False alarms per unit", "formula": "FP / units", "better": -1, "cells": ["fp"]}, "cost": {"label": "Cost", "formula": "the costs of TP, FP, FN and TN", "better": -1}, "net_benefit": {"label": "Net benefit", "formula": "(TP − FP × t / (1 − t)) / (TP + FP + FN + TN)", "better": 0}, "eer": {"label": "Gap between error rates", "formula": "|FP / (FP + TN) − FN / (TP + FN)|", "better": -1}};
