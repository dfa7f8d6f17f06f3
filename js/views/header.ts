import { count, parseNumber, percent } from "../core/format";
import { button, h, select, set, type View, write } from "../dom";
import { latest } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { numberField } from "./fields";
import { foundOnScreen, MOVED_SINCE } from "./sentences";
import { isolated, levelAt, shortened } from "./words";

/** The threshold, in full, with the rule that it belongs to. */
export function thresholdBox(session: Session): View {
  const [words, level] = [h("span"), h("span", "rw-level")];
  /** A number is a place among the levels, even if a level has it as its name. */
  function parse(typed: string): number {
    const names = session.now.curve.levels?.map((name) => name.toLowerCase()) ?? [];
    const [number, place] = [parseNumber(typed), names.indexOf(typed.trim().toLowerCase())];
    return Number.isNaN(number) && place >= 0 ? place : number;
  }
  const field = numberField({ name: "threshold" }, (value) => session.move(value), { parse });
  const [startWords, startLevel] = [h("span"), h("span", "rw-level")];
  const start = numberField({ name: "review_from" }, (value) => session.put("review_from", value), {
    parse,
  });
  const zone = h("label", "rw-rule", startWords, start.el, startLevel);
  return {
    el: h("div", "rw-rules", h("label", "rw-rule", words, field.el, level), zone),
    update({ curve, scenario, point, overview, awaited, outcome }) {
      const threshold = awaited ?? point.threshold;
      const sign = scenario.table.sign > 0 ? "≥" : "≤";
      write(
        words,
        `${overview ? "answer" : isolated(curve.words[0])} when ${isolated(curve.scoreName)} ${sign}`,
      );
      field.show(threshold);
      const { levels } = curve;
      [level, startLevel].forEach((el, nth) => {
        el.hidden = !levels;
        if (!levels) return;
        const last = levelAt(session.now, nth ? session.at("review_from") : threshold);
        write(el, last ? `(${shortened(last, 28)})` : "");
        el.style.width = `${Math.min(Math.max(...levels.map(({ length }) => length)), 28) + 3}ch`;
      });
      zone.hidden = !outcome.hasZone;
      write(startWords, `else review when ${sign}`);
      start.show(session.at("review_from"));
      // Wide enough for any drag, so the header does not jitter; longer values get more room.
      for (const { el } of [field, start]) {
        el.style.setProperty("--rw-letters", String(el.value.length > 10 ? 23 : 10));
      }
    },
  };
}

function describe({ curve, scenario, overview, kind, curves }: Snapshot): string {
  const { tp, fp, tp_squares } = scenario.table.total;
  const share = percent(tp / (tp + fp));
  const word = isolated(curve.words[0]);
  const positives =
    tp_squares === undefined ? `${count(tp)} ${word} (${share})` : `${share} ${word} by weight`;
  const name = kind.layout === "single" ? "" : isolated(curve.name);
  const classes = overview && `${curves.length - 1} classes`;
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

export function header(session: Session, drawers: [string, View][]): View {
  const [title, about] = [h("strong", "rw-title"), h("span", "rw-muted")];
  const rule = thresholdBox(session);
  const pin = button(
    "Pin",
    () =>
      session.host.write({
        pinned: session.host.read().pinned === null ? session.threshold : null,
      }),
    {
      class: "rw-pin",
      title: "Keep this threshold to compare others with",
    },
  );
  const reveal = button("Reveal", () => session.host.write({ hide_numbers: false }), {
    class: "rw-primary",
  });
  const classes = select("Class", []);
  classes.hidden = !session.now.state._data.classes;
  const listClasses = latest((curves: Snapshot["curves"]) => {
    const names = classes.hidden ? [] : curves.map((curve) => curve.name || "All classes");
    classes.replaceChildren(...names.map((name, value) => h("option", { value }, name)));
  });
  classes.addEventListener("change", () => session.select(Number(classes.value)));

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
      write(pin, session.host.read().pinned === null ? "Pin" : "Unpin");
      reveal.hidden = !now.state.hide_numbers;
      listClasses(now.curves);
      classes.value = `${now.state.selected}`;
      rule.update(now);
    },
  };
}

const MOST_NOTES = 5;

/** Hints about the data, and word of anything that is not as it was asked for. */
export function notes(session: Session): View {
  const el = h("div", { class: "rw-notes", role: "status" });
  let last = "";
  const aboutData = latest((all: Snapshot["curves"], _first: number) => {
    const curves = session.now.members.map((index) => all[index]);
    const onAll = (note: string) => curves.every((curve) => curve.notes.includes(note));
    const each = curves.flatMap(({ name, notes }) =>
      notes.map((note) => (onAll(note) ? note : `${name}: ${note}`)),
    );
    const lines = [...new Set(each)];
    const more = `${lines.length - MOST_NOTES + 1} more notes like these are left out.`;
    return lines.length > MOST_NOTES ? [...lines.slice(0, MOST_NOTES - 1), more] : lines;
  });
  return {
    el,
    update(now) {
      const { state, moved, overview, search } = now;
      const lines = new Set(aboutData(now.curves, now.members[0]));
      for (const note of state._data.notes) lines.add(note);
      const isLeft =
        search?.found &&
        (search.found.threshold !== session.threshold ||
          search.found.reviewFrom !== state.review_from);
      const found = search && foundOnScreen(search, now) + (isLeft ? ` ${MOVED_SINCE}` : "");
      if (found) lines.add(found);
      if (overview && state.prevalence !== null)
        lines.add("The prevalence applies once a class is open.");
      if (moved) {
        const why = session.host.ask
          ? "Python has not answered"
          : "This page keeps only some of the thresholds";
        lines.add(`${why}, so the nearest kept threshold is shown, with its own counts.`);
      }
      if (last === `${[...lines]}`) return;
      last = `${[...lines]}`;
      el.replaceChildren(
        ...[...lines].map((line) => h("p", line === found ? "rw-found" : "", line)),
      );
    },
  };
}
