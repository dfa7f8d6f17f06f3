// A line on each limit, at the top: whether it holds, and a button that removes it.
import { cross, h, set, type View, write } from "../dom";
import { derived } from "../latest";
import { type Judged, judgedLimits, STANDINGS, withoutLimit } from "../limits";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";
import { limitKey } from "../state";
import { verdictSentence } from "../wording/verdicts";

function verdictLine({ host }: Session, first: Judged, start: Snapshot) {
  let judged = first;
  const text = h("p");
  // Never seen: it holds open the room for the longest sentence, so that a drag moves nothing.
  const spacer = h("p", { class: "rw-spacer", "aria-hidden": "true" });
  const remove = cross("Stop holding the threshold to this limit", () =>
    host.write({ _limits: withoutLimit(host.read()._limits, judged) }),
  );
  remove.title = "Remove this limit";
  const el = h("div", "rw-verdict", h("div", "rw-line", text, spacer), remove);

  function reserve(sentence: string): void {
    if (sentence.length > (spacer.dataset.text ?? "").length) spacer.dataset.text = sentence;
  }
  for (const standing of STANDINGS) {
    const verdicts = new Map(first.verdicts);
    for (const [index, one] of verdicts) verdicts.set(index, { ...one, standing, isTested: true });
    reserve(`${verdictSentence({ ...first, verdicts }, start)} 000`);
  }

  function show(next: Judged, now: Snapshot): void {
    judged = next;
    const inPeriods = [...next.periods.values()].filter((one) => one.standing === "broken");
    const all = [...next.verdicts.values(), ...inPeriods];
    const worst = STANDINGS.findLast((standing) => all.some((one) => one.standing === standing));
    const sentence = verdictSentence(next, now);
    const standing = worst === "broken" && next.isExcused ? "missed" : worst;
    set(el, { "data-standing": now.state.hide_numbers ? "unknown" : standing });
    write(text, sentence);
    reserve(sentence);
  }
  return { el, show };
}

export function verdicts(session: Session): View {
  const el = h("div", "rw-verdicts");
  let limits: Judged[] = [];
  const linesFor = derived(
    (now) => [`${limits.map((one) => [limitKey(one.limit), one.confidence])}`, now.curves],
    (now) => {
      const lines = limits.map((judged) => verdictLine(session, judged, now));
      const { aboutRule, hasChanged } = now.state._data;
      const standing = hasChanged ? "missed" : "met";
      const notes = aboutRule.map((note) =>
        h("div", { class: "rw-verdict", "data-standing": standing }, h("p", {}, note)),
      );
      el.replaceChildren(...notes, ...lines.map((line) => line.el));
      return lines;
    },
  );
  return {
    el,
    update(now) {
      limits = judgedLimits(now);
      for (const [nth, line] of linesFor(now).entries()) line.show(limits[nth], now);
    },
  };
}
