// All the parts in one page, one at a time.
import { button, h, set } from "../dom";
import { memoryHost } from "../host";
import { followTheme } from "../theme";
import { classroom } from "./classroom";
import type { ClassroomState } from "./state";

export interface Lecture {
  title: string;
  /** Whether the teacher gave the title, which is then on show. */
  isOwnTitle: boolean;
  parts: ClassroomState[];
}

const NAMES = [
  "1 Outcomes",
  "2 Precision and recall",
  "3 ROC curve",
  "4 Area",
  "5 Rare cases",
  "6 New data",
  "Playground",
];

export function lecture({ title, isOwnTitle, parts }: Lecture, signal: AbortSignal): HTMLElement {
  const hosts = parts.map(memoryHost);
  const pages = hosts.map((host) => classroom(host).show(signal));
  const tabs = NAMES.map((name, index) => button(name, () => go(index)));
  const next = button(
    "Next",
    () => {
      go(current + 1);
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
    const moves = index !== current;
    current = index;
    pages.forEach((page, place) => {
      page.hidden = place !== index;
      set(tabs[place], { "aria-current": place === index && "step" });
    });
    if (moves) scrollTo(0, 0);
    next.hidden = index === pages.length - 1;
  }

  // The place and the progress live in the address, which needs no storage and can be linked to.
  const solved = new Set<number>();
  const address = (index: number) =>
    `#lesson=${index + 1}${solved.size ? `&done=${[...solved].sort()}` : ""}`;
  function go(index: number): void {
    if (index !== current) location.hash = address(index);
    show(index);
  }
  function tick(...numbers: number[]): void {
    for (const number of numbers.filter((one) => tabs[one - 1])) {
      solved.add(number);
      tabs[number - 1].classList.add("rw-solved");
    }
    if (solved.size && location.hash !== address(current)) location.replace(address(current));
  }
  function follow(): void {
    const asked = new URLSearchParams(location.hash.slice(1));
    const index = Number(asked.get("lesson")) - 1;
    show(index in pages ? index : 0);
    tick(...(asked.get("done") ?? "").split(",").map(Number));
  }
  pages.forEach((page, index) => {
    page.addEventListener("solved", () => tick(index + 1));
  });
  addEventListener("hashchange", follow, { signal });
  follow();
  return h(
    "div",
    "rw-lecture",
    bar("Lessons", h("h1", isOwnTitle ? "rw-lecture-title" : "rw-unseen", title), ...tabs),
    ...pages,
    bar("Onwards", next),
  );
}
