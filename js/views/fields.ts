import { parseNumber } from "../core/format";
import { h, onKey, set, textBox } from "../dom";

export const NOT_A_NUMBER = "Type a number, such as 0.35 or 12,500.";

/** A box for a number. It commits on Enter and on leaving, or with `live` on every key. */
export function numberField(
  attributes: Record<string, string>,
  commit: (value: number) => void,
  { live = false, refuse = (_value: number): string => "", parse = parseNumber } = {},
) {
  const el = textBox({ spellcheck: "false", ...attributes });
  let shown: number | null = null;
  let typing = false;
  let beforeTyping: number | null = null;
  const notice = h("span", { class: "rw-problem", role: "alert" });

  function restore(): void {
    typing = false;
    el.value = shown === null ? "" : String(shown);
    complain("");
  }
  function complain(problem: string): void {
    el.setCustomValidity(problem);
    set(el, { "aria-invalid": problem ? "true" : undefined });
  }
  function submit(): boolean {
    const value = parse(el.value);
    const problem = Number.isNaN(value) ? NOT_A_NUMBER : refuse(value);
    complain(problem);
    if (!problem) commit(value);
    return !problem;
  }

  el.addEventListener("input", () => {
    if (!typing) beforeTyping = shown;
    typing = true;
    notice.remove();
    complain("");
    // "25x" passes through "25" on its way to being refused, and that must not stay.
    if (live && !submit() && beforeTyping !== null) commit(beforeTyping);
  });
  onKey(el, "Escape", () => {
    if (live && typing && beforeTyping !== null) commit(beforeTyping);
    notice.remove();
    restore();
  });
  onKey(el, "Enter", () => {
    if (!typing || submit()) typing = false;
    else el.reportValidity();
  });
  el.addEventListener("blur", () => {
    if (typing && !submit()) {
      // The box must show the number that is in use, but not go back to it in silence.
      notice.textContent = `${el.validationMessage} It is still ${live ? beforeTyping : shown}.`;
      el.closest(".rw-setting, .rw-controls")?.append(notice);
      restore();
    }
    typing = false;
  });
  return {
    el,
    /** Show a value, unless the user is in the middle of typing another. */
    show(value: number | null) {
      if (value !== shown) notice.remove();
      shown = value;
      if (!typing && el.value !== String(value ?? "")) restore();
    },
  };
}

export function checkbox(label: string, toggle: (on: boolean) => void) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => toggle(input.checked));
  return { el: h("label", "rw-check", input, label), input };
}
