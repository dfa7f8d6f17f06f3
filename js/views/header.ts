import { count, percent } from "../core/format";
import { button, h, select, set, type View, write } from "../dom";
import type { Snapshot } from "../snapshot";
import type { Store } from "../store";
import { numberField } from "./fields";
import { shortened } from "./words";

/** The threshold, in full, with the rule that it belongs to. */
export function thresholdBox(store: Store): View {
  const [words, level] = [h("span"), h("span", "rw-level")];
  const field = numberField({ name: "threshold" }, (threshold) => store.set({ threshold }));
  return {
    el: h("label", "rw-rule", words, field.el, level),
    update({ curve, scenario, point, overview }) {
      const sign = scenario.table.sign > 0 ? "≥" : "≤";
      write(words, `${overview ? "answer" : curve.words[0]} when ${curve.scoreName} ${sign}`);
      field.show(point.threshold);
      level.hidden = !curve.levels;
      if (curve.levels) {
        const last =
          curve.levels[(scenario.table.sign > 0 ? Math.ceil : Math.floor)(point.threshold)];
        write(level, last ? `(${shortened(last, 28)})` : "");
        level.style.width = `${Math.min(Math.max(...curve.levels.map(({ length }) => length)), 28) + 3}ch`;
      }
      // Wide enough for any drag, so the header does not jitter; longer values get more room.
      const length = String(point.threshold).length;
      field.el.style.setProperty("--rw-letters", String(length > 10 ? 23 : 10));
    },
  };
}

function describe({ curve, scenario, overview, state }: Snapshot): string {
  const { tp, fp, tp_squares } = scenario.table.total;
  const share = percent(tp / (tp + fp));
  const word = curve.words[0];
  const positives =
    tp_squares === undefined ? `${count(tp)} ${word} (${share})` : `${share} ${word} by weight`;
  const name = state._several?.kind === "class" ? "" : curve.name;
  const classes = overview && `${state._curves.length - 1} classes`;
  const definition = curve.definition && `${word}: ${curve.definition}`;
  const clusters =
    curve.clusters === null
      ? ""
      : ` in ${count(curve.clusters)} cluster${curve.clusters > 1 ? "s" : ""}`;
  return [name, `${count(curve.rows)} cases${clusters}`, classes, positives, definition]
    .filter(Boolean)
    .join(" · ");
}

/** A button that shows and hides a drawer; opening one closes the others. */
function drawerButtons(drawers: [string, View][]): HTMLElement[] {
  const buttons = drawers.map(([label, drawer]) =>
    button(label, () => open(drawer.el.hidden ? drawer : undefined), { class: "rw-menu" }),
  );
  function open(wanted?: View): void {
    drawers.forEach(([, drawer], index) => {
      drawer.el.hidden = drawer !== wanted;
      set(buttons[index], { "aria-expanded": String(drawer === wanted) });
    });
    wanted?.el.querySelector<HTMLElement>("select, input")?.focus({ preventScroll: true });
  }
  drawers.forEach(([, drawer], index) => {
    for (const el of [drawer.el, buttons[index]]) {
      el.addEventListener("keydown", (event) => {
        if (event.key !== "Escape") return;
        open();
        buttons[index].focus();
      });
    }
  });
  open();
  return buttons;
}

export function header(store: Store, drawers: [string, View][]): View {
  const [title, about] = [h("strong", "rw-title"), h("span", "rw-muted")];
  const rule = thresholdBox(store);
  const pin = button(
    "Pin",
    () => store.set({ pinned: store.now.pinned ? null : store.now.point.threshold }),
    {
      class: "rw-pin",
      title: "Keep this threshold to compare others with",
    },
  );
  const reveal = button("Reveal", () => store.set({ hide_numbers: false }), {
    class: "rw-primary",
  });
  const { _curves: curves, _several: several } = store.now.state;
  const names = several?.kind === "class" ? curves.map((curve) => curve.name || "All classes") : [];
  const classes = select(
    "Class",
    names.map((name, index) => [`${index}`, name]),
  );
  classes.hidden = !names.length;
  classes.addEventListener("change", () => store.select(Number(classes.value)));

  const controls = h(
    "div",
    "rw-controls",
    rule.el,
    h("div", "rw-buttons", reveal, pin, ...drawerButtons(drawers)),
  );
  return {
    el: h("div", "rw-header", h("div", "rw-about", title, classes, about), controls),
    update(now) {
      write(title, now.state.title);
      title.hidden = !now.state.title;
      write(about, describe(now));
      write(pin, now.pinned ? "Unpin" : "Pin");
      reveal.hidden = !now.state.hide_numbers;
      if (names.length) classes.value = `${now.state.selected}`;
      rule.update(now);
    },
  };
}

/** Hints about the data, and word of anything that is not as it was asked for. */
export function notes(store: Store): View {
  const el = h("div", { class: "rw-notes", role: "status" });
  let last = "";
  return {
    el,
    update({ state, shown, moved, overview }) {
      const named = (name: string, note: string) => (shown.length > 1 ? `${name}: ${note}` : note);
      const curves = shown.map((index) => state._curves[index]);
      const onAll = (note: string) => curves.every((curve) => curve.notes.includes(note));
      const lines = new Set(
        curves.flatMap(({ name, notes }) =>
          notes.map((note) => (onAll(note) ? note : named(name, note))),
        ),
      );
      if (state._reason) lines.add(state._reason);
      if (overview && state.prevalence !== null)
        lines.add("The prevalence applies once a class is open.");
      if (moved) {
        const why = store.host.ask
          ? "Python has not answered"
          : "This page keeps only some of the thresholds";
        lines.add(`${why}, so the nearest kept threshold is shown. Its counts are exact.`);
      }
      if (last === `${[...lines]}`) return;
      last = `${[...lines]}`;
      el.replaceChildren(...[...lines].map((line) => h("p", {}, line)));
    },
  };
}
