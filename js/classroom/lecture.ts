// All the parts in one page, one at a time.
import { button, h, set } from "../dom";
import { memoryHost } from "../host";
import { followTheme } from "../theme";
import { classroom } from "./classroom";
import type { ClassroomState } from "./state";

export interface Lecture {
  title: string;
  parts: ClassroomState[];
}

const NAMES = [
  "1 Outcomes",
  "2 Precision and recall",
  "3 ROC curve",
  "4 Area",
  "5 Rare cases",
  "Playground",
];

export function lecture({ title, parts }: Lecture, signal: AbortSignal): HTMLElement {
  const hosts = parts.map(memoryHost);
  const pages = hosts.map((host) => classroom(host).show(signal));
  const tabs = NAMES.map((name, index) => button(name, () => show(index)));
  const next = button(
    "Next",
    () => {
      show(current + 1);
      tabs[current].focus();
    },
    { class: "rw-primary" },
  );
  const bar = (label: string, ...children: HTMLElement[]) => {
    const outer = h(
      "nav",
      { class: "rw-outer", "aria-label": label },
      h("div", "rw rw-tabs", ...children),
    );
    followTheme(outer, signal);
    return outer;
  };
  let current = 0;

  function show(index: number): void {
    // The projector's settings stay as the lecture moves on.
    const { large_type, hide_numbers } = hosts[current].read();
    hosts[index].write({ large_type, hide_numbers });
    current = index;
    pages.forEach((page, place) => {
      page.hidden = place !== index;
      set(tabs[place], { "aria-current": place === index && "step" });
    });
    scrollTo(0, 0);
    next.hidden = index === pages.length - 1;
  }
  pages.forEach((page, index) => {
    page.addEventListener("solved", () => tabs[index].classList.add("rw-solved"));
  });
  show(0);
  return h(
    "div",
    "rw-lecture",
    h("h1", "rw-unseen", title),
    bar("Lessons", ...tabs),
    ...pages,
    bar("Onwards", next),
  );
}
