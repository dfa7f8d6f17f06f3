import { AXIS_DEFAULTS, MARK_DEFAULTS } from "./core/protocol";

function withDefaults(key: string, value: object): object {
  if (key === "x" || key === "y") return { ...AXIS_DEFAULTS, ...value };
  const isMarks = key === "marks" && Array.isArray(value);
  return isMarks ? value.map((mark) => ({ ...MARK_DEFAULTS, ...mark })) : value;
}

/** Start a saved page from the state that is written into it. */
export function showPage<T>(show: (state: T, signal: AbortSignal) => HTMLElement): void {
  const state = JSON.parse(document.getElementById("state")?.textContent ?? "", withDefaults);
  document.querySelector("main")?.append(show(state, new AbortController().signal));
}
