import { group, h, type Member, set } from "../dom";
import type { Session } from "../session";
import { followTheme } from "../theme";
import { showHelpIn } from "./help";

/** The outer box of every widget and page, kept up to date with the session. */
export function frame(session: Session, signal: AbortSignal, kind: string, ...views: Member[]) {
  // Without this attribute JupyterLab takes single keys as its own commands.
  const root = group({ class: `rw ${kind}`, "data-lm-suppress-shortcuts": "true" }, ...views);
  session.subscribe((now) => {
    root.el.classList.toggle("rw-large", now.state.large_type);
    root.el.classList.toggle("rw-secret", now.state.hide_numbers);
    set(root.el, { "aria-busy": now.awaited !== null && "true" });
    root.update(now);
  }, signal);
  // The classic notebook has no such attribute, and reads keys from the document.
  root.el.addEventListener("keydown", (event) => {
    if (!(event.key === "Enter" && event.shiftKey) && !event.ctrlKey && !event.metaKey)
      event.stopPropagation();
  });
  showHelpIn(root.el);
  const outer = h("div", "rw-outer", root.el);
  followTheme(outer, signal);
  return outer;
}
