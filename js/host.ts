import type { Figures } from "./charts/surface";
import type { Questions, State } from "./core/protocol";

export type Ask = <K extends keyof Questions>(
  question: K,
  details: Questions[K][0],
) => Promise<Questions[K][1]>;

/** The kernel that made the widget has gone. */
export class NoKernel extends Error {}

/** Where the state lives: a Jupyter widget, or plain memory in a saved page. */
export interface Host<S extends State = State> {
  read(): S;
  write(changes: Partial<S>): void;
  onChange(listener: () => void): void;
  /** Put a question to Python. A busy kernel leaves the promise open. */
  ask?: Ask;
  /** A better way to draw charts than the SVG that they start with. */
  figures?: Figures;
}

export function memoryHost<S extends State>(state: S): Host<S> {
  const listeners: (() => void)[] = [];
  return {
    read: () => state,
    write(changes) {
      state = { ...state, ...changes };
      for (const listener of listeners) listener();
    },
    onChange: (listener) => listeners.push(listener),
  };
}
