import { range } from "../core/numbers";
import { button, buttonRow, h, muted, offer, onKey, select, set, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { aboutCases } from "../wording/captions";
import { ABOUT_FOLDS } from "../wording/help";
import { isolated } from "../wording/words";
import { explain } from "./help";
import { thresholdBox } from "./threshold-box";

/** A button that shows and hides a drawer; opening one closes the others. */
function drawerButtons(drawers: [string, View][]): HTMLElement[] {
  const buttons = drawers.map(([label, drawer]) => {
    const el = button(label, () => open(drawer.el.hidden ? drawer : undefined), "rw-menu");
    function close(): void {
      const hadFocus = drawer.el.contains(document.activeElement);
      if (!drawer.el.hidden) open();
      if (hadFocus) el.focus({ preventScroll: true });
    }
    drawer.el.addEventListener("close", close);
    for (const one of [drawer.el, el]) onKey(one, "Escape", close);
    return el;
  });
  function open(wanted?: View): void {
    drawers.forEach(([, drawer], index) => {
      drawer.el.hidden = drawer !== wanted;
      set(buttons[index], { "aria-expanded": String(drawer === wanted) });
    });
    const first = ":is([type=radio]:checked, [type=checkbox]):enabled";
    wanted?.el.querySelector<HTMLElement>(first)?.focus({ preventScroll: true });
  }
  open();
  return buttons;
}

export function header(session: Session, drawers: Record<string, View>): View {
  const [title, about] = [h("strong", "rw-title"), muted()];
  const rule = thresholdBox(session);
  function togglePin(): void {
    const { pinned, review_from } = session.host.read();
    const policy = { pinned: session.threshold, _pinned_from: review_from };
    session.host.write(pinned === null ? policy : { pinned: null, _pinned_from: null });
  }
  const pin = button("Pin", togglePin, "rw-pin");
  explain(pin, "Remember this threshold, and show how each figure changes as you move from it.");
  const reveal = button("Reveal", () => session.host.write({ hide_numbers: false }), "rw-primary");
  const classes = select("Class", (value) => session.select(Number(value)));
  classes.hidden = !session.now.state._data.classes;
  const listClasses = latest((curves: Snapshot["curves"]) =>
    offer(classes, range(curves.length), (at) => curves[at].name || "All classes"),
  );
  const buttons = buttonRow(reveal, pin, ...drawerButtons(Object.entries(drawers)));
  const controls = h("div", "rw-controls", rule.el, buttons);
  return {
    el: h("div", "rw-header", h("div", "rw-about", title, classes, about), controls),
    update(now) {
      write(title, now.state.title);
      title.hidden = !now.state.title;
      const name = now.kind.layout === "single" ? [] : [isolated(now.curve.name)];
      const facts = aboutCases(now);
      if (now.overview) facts.splice(1, 0, `${now.curves.length - 1} classes`);
      explain(about, now.curve.provenance === "out of fold" ? ABOUT_FOLDS : "");
      write(about, [...name, ...facts].join(" · "));
      write(pin, session.host.read().pinned === null ? "Pin" : "Unpin");
      reveal.hidden = !now.state.hide_numbers;
      if (!classes.hidden) listClasses(now.curves);
      classes.value = `${now.state.selected}`;
      rule.update(now);
    },
  };
}
