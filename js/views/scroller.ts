import { h } from "../dom";

/** A table that may scroll sideways on a narrow screen, by keyboard too. */
export const scroller = (label: string, table: HTMLElement): HTMLElement =>
  h("div", { class: "rw-scroller", tabindex: 0, role: "group", "aria-label": label }, table);
