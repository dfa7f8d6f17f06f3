import { group, h, type View } from "../dom";
import type { Store } from "../store";
import { followTheme } from "../theme";

/** The outer box of every widget and page, kept up to date with the store. */
export function frame(store: Store, kind: string, ...views: View[]): HTMLElement {
  // Without this attribute JupyterLab takes single keys as its own commands.
  const root = group({ class: `rw ${kind}`, "data-lm-suppress-shortcuts": "true" }, ...views);
  store.subscribe((now) => {
    root.el.classList.toggle("rw-large", now.state.large_type);
    root.el.classList.toggle("rw-secret", now.state.hide_numbers);
    root.update(now);
  });
  // The classic notebook has no such attribute, and reads keys from the document.
  root.el.addEventListener("keydown", (event) => {
    if (!(event.key === "Enter" && event.shiftKey) && !event.ctrlKey && !event.metaKey)
      event.stopPropagation();
  });
  const outer = h("div", "rw-outer", root.el);
  followTheme(outer, store.signal);
  return outer;
}
