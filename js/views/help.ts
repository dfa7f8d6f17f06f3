// A line of explanation for whatever is hovered, focused or tapped.
import { h, set } from "../dom";

/** Give an element its explanation, or with none take it away. */
export function explain<E extends HTMLElement>(el: E, help: string): E {
  const [text, tabindex] = [help || undefined, Boolean(help) && !el.matches("button") && 0];
  return set(el, { "data-help": text, "aria-description": text, tabindex });
}

export function showHelpIn(root: HTMLElement): void {
  const bubble = h("div", { class: "rw-help", hidden: true, "aria-hidden": "true" });
  function show({ target }: Event): void {
    const el = (target as Element).closest<HTMLElement>("[data-help]");
    bubble.hidden = !el;
    if (!el) return;
    bubble.textContent = el.dataset.help ?? "";
    const [own, frame] = [el.getBoundingClientRect(), root.getBoundingClientRect()];
    const left = Math.min(own.left - frame.left, frame.width - bubble.offsetWidth);
    bubble.style.translate = `${Math.max(left, 0)}px ${own.bottom - frame.top + 4}px`;
  }
  function hide(): void {
    bubble.hidden = true;
  }
  for (const event of ["pointerover", "focusin"]) root.addEventListener(event, show);
  for (const event of ["focusout", "keydown"]) root.addEventListener(event, hide);
  // A finger leaves as soon as it lifts.
  root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hide());
  root.append(bubble);
}
