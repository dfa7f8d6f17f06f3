// All the parts in one page, one at a time.
import { button, h, onResize, set } from "../dom";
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

/** What a reload keeps. It is not in the address, so a copied link does not carry it. */
interface Kept {
  solved: number[];
  look: Pick<ClassroomState, "large_type" | "hide_numbers">;
}

/** A part that was saved by itself keeps its switches through a reload too. */
export function alone(state: ClassroomState, signal: AbortSignal): HTMLElement {
  const host = memoryHost({ ...state, ...(history.state as Kept | null)?.look });
  host.onChange(() => keep({ solved: [], look: lookOf(host.read()) }));
  return classroom(host).show(signal);
}

const lookOf = ({ large_type, hide_numbers }: ClassroomState) => ({ large_type, hide_numbers });

function keep(kept: Kept): void {
  // Safari limits how often a page may write its history, and a drag changes nothing here.
  if (JSON.stringify(kept) !== JSON.stringify(history.state)) history.replaceState(kept, "");
}

export function lecture({ title, isOwnTitle, parts }: Lecture, signal: AbortSignal): HTMLElement {
  const hosts = parts.map((part, index) =>
    memoryHost({ ...part, _classroom: { ...part._classroom, place: index + 1 } }),
  );
  const pages = hosts.map((host) => classroom(host).show(signal));
  const tabs = parts.map(({ _classroom: { tab } }, index) =>
    button(tab ? `${index + 1} ${tab}` : "Playground", () => go(index), tab && "rw-to-solve"),
  );
  function goOn(): void {
    go(current + 1);
    tabs[current].focus();
  }
  const next = button("Next", goOn, "rw-primary");
  const bar = (label: string, ...children: HTMLElement[]) => {
    const row = h("div", "rw rw-tabs", ...children);
    const outer = h("nav", { class: "rw-outer", "aria-label": label }, row);
    followTheme(outer, signal);
    return outer;
  };
  const before: Kept | null = history.state;
  const solved = new Set(before?.solved);
  let current = 0;
  hosts[0].write(before?.look ?? {});

  const look = () => lookOf(hosts[current].read());
  function remember(): void {
    keep({ solved: [...solved], look: look() });
    for (const [index, tab] of tabs.entries()) tab.classList.toggle("rw-solved", solved.has(index));
  }
  function show(index: number): void {
    // The projector's settings stay as the lecture moves on.
    hosts[index].write(look());
    const moves = index !== current;
    current = index;
    pages.forEach((page, place) => {
      page.hidden = place !== index;
      set(tabs[place], { "aria-current": place === index && "step" });
    });
    if (moves) scrollTo(0, 0);
    next.hidden = index === pages.length - 1;
    remember();
  }
  function go(index: number): void {
    if (index !== current) location.hash = `#lesson=${index + 1}`;
    show(index);
  }
  function follow(): void {
    const index = Number(new URLSearchParams(location.hash.slice(1)).get("lesson")) - 1;
    show(index in pages ? index : 0);
  }
  pages.forEach((page, index) => {
    hosts[index].onChange(remember);
    page.addEventListener("solved", () => {
      solved.add(index);
      remember();
    });
  });
  addEventListener("hashchange", follow, { signal });
  follow();

  const headline = h("h1", isOwnTitle ? "rw-lecture-title" : "rw-unseen", title);
  const top = bar("Lessons", headline, ...tabs);
  const el = h("div", "rw-lecture", top, ...pages, bar("Onwards", next));
  onResize(top, signal, () => el.style.setProperty("--rw-bar", `${top.offsetHeight + 2}px`));
  return el;
}
