/** Start a saved page from the state that is written into it. */
export function showPage<T>(show: (state: T, signal: AbortSignal) => HTMLElement): void {
  const state = JSON.parse(document.getElementById("state")?.textContent ?? "");
  document.querySelector("main")?.append(show(state, new AbortController().signal));
}
