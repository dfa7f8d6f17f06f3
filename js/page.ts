import { MARK_DEFAULTS } from "./core/protocol";

const withDefaults = (key: string, value: unknown) =>
  key === "marks" && Array.isArray(value)
    ? value.map((mark) => ({ ...MARK_DEFAULTS, ...mark }))
    : value;

/** Start a saved page from the state that is written into it. */
export function showPage<T>(show: (state: T, signal: AbortSignal) => HTMLElement): void {
  const state = JSON.parse(document.getElementById("state")?.textContent ?? "", withDefaults);
  document.querySelector("main")?.append(show(state, new AbortController().signal));
}
