// The list of questions in Find. Each fills in its form.

import { parseNumber, rounded } from "../core/format";
import { h, muted, section, set, textBox, write } from "../dom";
import type { Snapshot } from "../snapshot";
import {
  type Aim,
  afterNumber,
  isPercent,
  limitsOf,
  metricOf,
  QUESTIONS,
  questionFor,
  wordsOf,
} from "../wording/questions";
import { named } from "../wording/words";

/** Whether the costs are no more than one for a miss and one for a false alarm. */
const areTwoCosts = ({ state: { costs } }: Snapshot) =>
  !costs || (costs.tp === 0 && costs.tn === 0 && costs.fn !== null && (costs.fp ?? 0) > 0);

export function questionList(cases: number, onChange: () => void) {
  const group = `question-${Math.random()}`;
  const rows = Object.entries(QUESTIONS).map(([key, question]) => {
    const radio = h("input", { type: "radio", name: group, value: key });
    // A capacity for all of a small sample would choose nothing.
    const most = key === "capacity" ? Math.ceil(rounded(cases / 2.5, 1)) : Infinity;
    const number = textBox({ name: key, value: question.usual && Math.min(question.usual, most) });
    const [before, after, metric] = [h("span"), h("span"), muted()];
    const el = h("label", {}, radio, h("span", {}, before, " ", number, " ", after, " ", metric));
    for (const event of ["pointerdown", "input"]) {
      number.addEventListener(event, () => {
        radio.checked = true;
        onChange();
      });
    }
    radio.addEventListener("change", onChange);
    return { key, question, radio, number, before, after, metric, el };
  });
  const [labels, other] = [rows.map(({ el }) => el), rows[rows.length - 1]];
  const picked = () => rows.find(({ radio }) => radio.checked) ?? other;
  const hasPercentSign = () => picked().number.value.includes("%");
  const typed = () => parseNumber(picked().number.value.replace("%", ""));

  return {
    el: set(section("rw-questions", "What you need", ...labels), { role: "radiogroup" }),
    isOther: () => picked() === other,
    /** For the question about costs, how many false alarms a miss is worth. */
    missesWorth: () => (picked().key === "cost" && !picked().number.hidden ? typed() : undefined),
    /** "0.9" may mean 90%, or less than one per cent. */
    problem(): string {
      const [{ question }, value] = [picked(), typed()];
      const isAmbiguous = question.sign === 1 && value > 0 && value < 1 && !hasPercentSign();
      return isAmbiguous ? `This box takes per cent. For ${rounded(value * 100)}%, type that.` : "";
    },
    aim(now: Snapshot): Aim {
      const { question } = picked();
      // The Tab key passes over the numbers of the other questions.
      for (const { radio, number } of rows) number.tabIndex = radio.checked ? 0 : -1;
      const isShare = isPercent(question) || hasPercentSign();
      const limits = limitsOf(question, isShare ? rounded(typed() / 100) : typed());
      if (isShare && limits[0]?.metric === "flagged") limits[0].metric = "flagged_share";
      return { metric: metricOf(question, now), limits };
    },
    /** Pick the question that a search from elsewhere stands for. */
    show(aim: Aim, now: Snapshot): void {
      const row = rows.find(({ key, el }) => key === questionFor(aim, now) && !el.hidden) ?? other;
      const [limit] = aim.limits;
      row.radio.checked = true;
      if (limit) row.number.value = `${rounded(limit.bound * (isPercent(row.question) ? 100 : 1))}`;
    },
    update(now: Snapshot): void {
      const { costs, _data: data } = now.state;
      for (const { key, question, el, number, before, after, metric } of rows) {
        const hasOwnCosts = key === "cost" && !areTwoCosts(now);
        const words = hasOwnCosts ? ["Make the total cost lowest", ""] : wordsOf(question, now);
        const { limited = [], isOfZone = false } = question;
        const names = limited.filter((name) => !/flagged|reviewed|unit/.test(name));
        write(before, words[0]);
        write(after, afterNumber(words[1], number.value));
        number.oninput = () => write(after, afterNumber(words[1], number.value));
        write(metric, names.length ? `(${names.map((name) => named(name, now)).join(", ")})` : "");
        if (key === "capacity" && now.scenario.table.state.isWeighted) write(metric, "(by weight)");
        set(number, { hidden: !words[1], "aria-label": words.join(" … ") });
        if (key === "cost" && costs?.fp && costs.fn !== null)
          number.value = `${rounded(costs.fn / costs.fp)}`;
        const needs = limited.length ? limited : [key === "cost" ? "f1" : question.metric];
        const isApt = isOfZone === now.outcome.hasZone && !now.overview;
        el.hidden = key !== "other" && (!isApt || needs.some((one) => data.unknown.includes(one)));
      }
      if (!picked().radio.checked || picked().el.hidden)
        (rows.find(({ el }) => !el.hidden) ?? other).radio.checked = true;
    },
  };
}
