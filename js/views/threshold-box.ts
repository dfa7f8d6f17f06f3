import { parseNumber } from "../core/format";
import { h, type View, write } from "../dom";
import { HANDLES, type Session } from "../session";
import { isolated, levelAt, shortened } from "../wording/words";
import { numberField } from "./fields";

/** The threshold, in full, with the rule that it belongs to. */
export function thresholdBox(session: Session): View {
  /** A number is a place among the levels, even if a level has it as its name. */
  function parse(typed: string): number {
    const names = session.now.curve.levels?.map((name) => name.toLowerCase()) ?? [];
    const [number, place] = [parseNumber(typed), names.indexOf(typed.trim().toLowerCase())];
    return Number.isNaN(number) && place >= 0 ? place : number;
  }
  const rules = HANDLES.map((handle) => {
    const [words, level] = [h("span"), h("span", "rw-level")];
    const field = numberField({ name: handle }, (value) => session.put(handle, value), { parse });
    return { handle, words, level, field, el: h("label", "rw-rule", words, field.el, level) };
  });
  return {
    el: h("div", "rw-rules", ...rules.map(({ el }) => el)),
    update({ curve, scenario, overview, outcome }) {
      const [{ levels, scoreName }, sign] = [curve, scenario.table.sign > 0 ? "≥" : "≤"];
      const flags = overview ? "answer" : isolated(curve.words[0]);
      write(rules[0].words, `${flags} when ${isolated(scoreName)} ${sign}`);
      write(rules[1].words, `else review when ${sign}`);
      rules[1].el.hidden = !outcome.hasZone;
      for (const { handle, level, field } of rules) {
        field.show(session.at(handle));
        // Wide enough for any drag, so the header does not jitter; longer values get more room.
        field.el.style.setProperty("--rw-letters", String(field.el.value.length > 10 ? 23 : 10));
        level.hidden = !levels;
        if (!levels) continue;
        const last = levelAt(session.now, session.at(handle));
        write(level, last ? `(${shortened(last, 28)})` : "");
        level.style.width = `${Math.min(Math.max(...levels.map(({ length }) => length)), 28) + 3}ch`;
      }
    },
  };
}
