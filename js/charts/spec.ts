// The vocabulary of a chart; roc_widget/panels/spec.py explains each field.
import type { Tick, Transform } from "../core/axis";

export interface Axis {
  metric: string;
  label: string;
  transform: Transform;
  domain: [number, number] | null;
  ticks: Tick[];
  floor: number | null;
}

export interface Mark {
  kind: "line" | "area" | "points";
  source: string;
  colors: string[];
  of: string | null;
  curve: number | null;
  size: number;
  opacity: number;
  dash: number[];
  when: string | null;
  legend: string | null;
}

export interface Panel {
  name: string;
  title: string;
  x: Axis;
  y: Axis;
  marks: Mark[];
  margin: [top: number, right: number, bottom: number, left: number];
  figure: string | null;
  steps: boolean;
  needs_probabilities: boolean;
}
