import { DEFAULTS } from "../state";

export type Settings = Record<"separation" | "spread" | "prevalence" | "n", number>;

export interface Classroom {
  lesson?: number;
  /** How the cases were sampled, if they were. */
  about?: string;
  /** Whether the data is the teacher's own. */
  own?: boolean;
  presets?: Record<string, Settings>;
  ranges?: Record<keyof Settings, [number, number]>;
}

export const CLASSROOM_DEFAULTS = {
  ...DEFAULTS,
  separation: 0,
  spread: 1,
  n: 0,
  seed: 0,
  _classroom: {} as Classroom,
};

export type ClassroomState = typeof CLASSROOM_DEFAULTS;
