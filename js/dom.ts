import type { Snapshot } from "./snapshot";

export interface View {
  el: HTMLElement;
  update(now: Snapshot): void;
}

type Attributes = Record<string, string | number | boolean | undefined>;
export type Member = View | HTMLElement;
type Child = Node | string;
type Follower = (event: PointerEvent) => void;

/** Set attributes, skipping those that already match. Undefined and false remove one. */
export function set<E extends Element>(el: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (value === undefined || value === false) el.removeAttribute(name);
    else if (el.getAttribute(name) !== text) el.setAttribute(name, text);
  }
  return el;
}

/** Make an element. Strings become text nodes, so users' words are never read as markup. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const el = document.createElement(tag);
  el.append(...children);
  return set(el, typeof attributes === "string" ? { class: attributes } : attributes);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  const el = document.createElementNS("http://www.w3.org/2000/svg", tag);
  el.append(...children);
  return set(el, attributes);
}

export function write(el: Element, text: string): void {
  const node = el.firstChild;
  if (node instanceof Text && !node.nextSibling) {
    if (node.data !== text) node.data = text;
  } else el.textContent = text;
}

/** Write pieces into a line, with every second one in bold. */
export function stressed(el: HTMLElement, pieces: string[]): HTMLElement {
  if (el.childElementCount !== pieces.length)
    el.replaceChildren(...pieces.map((_, index) => h(index % 2 ? "strong" : "span")));
  for (const [index, piece] of pieces.entries()) write(el.children[index], piece);
  return el;
}

export function button(label: Child, onClick: () => void, attributes: Attributes | string = {}) {
  const el = set(h("button", attributes, label), { type: "button" });
  el.addEventListener("click", onClick);
  return el;
}

/** The cross that closes or removes something. */
export const cross = (label: string, onClick: () => void) =>
  button("×", onClick, { class: "rw-plain", "aria-label": label });

export function select(label: string, onChange?: (value: string) => void): HTMLSelectElement {
  const el = h("select", { "aria-label": label });
  el.addEventListener("change", () => onChange?.(el.value));
  return el;
}

export function offer<T>(el: HTMLSelectElement, values: T[], text: (value: T) => string) {
  el.replaceChildren(...values.map((value) => h("option", { value: `${value}` }, text(value))));
  return el;
}

export const textBox = (attributes: Attributes): HTMLInputElement =>
  h("input", { type: "text", autocomplete: "off", ...attributes });

/** A drawing, which a screen reader knows only by its label. */
export const image = (kind: string, label: string, ...children: Child[]): HTMLElement =>
  h("div", { class: kind, role: "img", "aria-label": label }, ...children);

export const section = (kind: string, label: string, ...children: Child[]): HTMLElement =>
  h("div", { class: kind, role: "group", "aria-label": label }, ...children);

/** A box that may scroll, by keyboard too. */
export const scroller = (kind: string, label: string, ...children: Child[]): HTMLElement =>
  set(section(kind, label, ...children), { tabindex: 0 });

export const heading = (title: string, aside: HTMLElement): HTMLElement =>
  h("div", "rw-heading", h("strong", {}, title), " ", aside);

export const muted = (text = ""): HTMLElement => h("span", "rw-muted", text);

export const buttonRow = (...children: Child[]): HTMLElement => h("div", "rw-buttons", ...children);

export function onKey(el: HTMLElement, wanted: string, act: () => void): void {
  el.addEventListener("keydown", ({ key }) => key === wanted && act());
}

/** Tell when the pointer or the focus comes, and when it goes. */
export function onAttention(el: HTMLElement, tell: (isOn: boolean) => void): void {
  for (const event of ["pointerenter", "focusin"]) el.addEventListener(event, () => tell(true));
  for (const event of ["pointerleave", "focusout"]) el.addEventListener(event, () => tell(false));
}

/** Tell when a pointer is pressed anywhere, and when it is let go. */
export function onPress(signal: AbortSignal, tell: (isPressed: boolean) => void): void {
  for (const event of ["pointerdown", "pointerup", "pointercancel"])
    addEventListener(event, () => tell(event === "pointerdown"), { signal, capture: true });
}

export const color = (name: string): string => `var(--rw-${name})`;

export function swatch(name: string, dash: number[] = [], width = 2, opacity = 1): SVGElement {
  const style = `stroke:${color(name)};stroke-width:${width};stroke-dasharray:${dash};opacity:${opacity}`;
  const frame = { class: "rw-swatch", viewBox: "0 0 26 10", "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: "M0 5H26", style }));
}

/** An element that never changes, as a view. */
export const still = (el: HTMLElement): View => ({ el, update() {} });

/** Views and fixed elements in a box, updated together. */
export function group(attributes: Attributes | string, ...members: Member[]): View {
  const views = members.map((one) => ("update" in one ? one : still(one)));
  return {
    el: h("div", attributes, ...views.map((view) => view.el)),
    update(now) {
      for (const view of views) view.update(now);
    },
  };
}

/** Follow a pointer from press to release, wherever it goes. `grab` runs first, and says how. */
export function onDrag(el: HTMLElement, grab: (event: PointerEvent) => Follower | undefined): void {
  let press: { id: number; x: number; sliding: boolean } | undefined;
  let move: ReturnType<typeof grab>;
  el.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // Leaving a box commits what was typed, which must not come after this move.
    (el.getRootNode() as Document).querySelector<HTMLElement>("input:focus")?.blur();
    move = grab(event);
    if (!move) return;
    // A finger may be about to scroll the page, so it moves nothing until it slides or lifts.
    press = { id: event.pointerId, x: event.clientX, sliding: event.pointerType !== "touch" };
    if (press.sliding) move(event);
    el.setPointerCapture(event.pointerId);
  });
  el.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId) return;
    press.sliding ||= Math.abs(event.clientX - press.x) > 6;
    if (press.sliding) move?.(event);
  });
  el.addEventListener("pointerup", (event) => {
    if (press && !press.sliding) move?.(event);
    press = undefined;
  });
  el.addEventListener("lostpointercapture", (event) => {
    if (event.target === el) press = undefined;
  });
}

export function onResize(el: Element, signal: AbortSignal, resized: () => void): void {
  const observer = new ResizeObserver(resized);
  observer.observe(el);
  signal.addEventListener("abort", () => observer.disconnect());
}

export const prefersStillness = (): boolean =>
  matchMedia("(prefers-reduced-motion: reduce)").matches;
