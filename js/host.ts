import type { SurfaceRequest } from "./charts/surface";
import { DEFAULTS, type State } from "./state";

/** Where the state lives: a Jupyter widget, or plain memory in a saved page. */
export interface Host<S extends State = State> {
  read(): S;
  write(changes: Partial<S>): void;
  onChange(listener: () => void): void;
  /** Put a question to Python. A busy or absent kernel leaves the promise open. */
  ask?<T>(question: string, details: object): Promise<T>;
  /** Offer a better surface for a chart than the SVG that it starts with. */
  offerSurface?(request: SurfaceRequest): void;
}

export function memoryHost<S extends State>(initial: Partial<S>): Host<S> {
  let state = { ...DEFAULTS, ...initial } as S;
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
