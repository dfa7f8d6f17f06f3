import { measure } from "../core/metrics";
import { h, type View } from "../dom";
import { derived } from "../latest";
import type { Session } from "../session";
import type { Snapshot } from "../snapshot";

const MOST_NOTES = 5;

function aboutMarks({ scenario: { table }, state }: Snapshot): string {
  const isRough = state._data.pooled && "rough" in table.columns && !table.labelled;
  return isRough ? "≈ marks totals that are averaged, so as to give no single case away." : "";
}

/** The assumption behind estimates is one line that opens. */
function noteElement(note: string): HTMLElement {
  const [first, ...rest] = note.split(/(?<=are estimates\.) /);
  return rest.length ? h("details", {}, h("summary", {}, first), ...rest) : h("p", {}, note);
}

/** The commonest surprise: a rare class, which the usual threshold hardly ever flags. */
function aboutFewCaught({ point, state, curve, overview }: Snapshot): string {
  const isUntouched =
    point.threshold === 0.5 && ![...state._searches, ...state._limits].some(Boolean);
  const isSurprising = measure("recall", point) < 0.25 && measure("accuracy", point) > 0.9;
  if (!isUntouched || !isSurprising || overview || state.hide_numbers) return "";
  return `At 0.5 most ${curve.words[0]} cases are missed. The accuracy is high only because they are rare. To catch more, move the slider or open Find.`;
}

/** Hints about the data, and word of anything that is not as it was asked for. */
export function notes(session: Session, { withAdvice = true } = {}): View {
  const el = h("div", { class: "rw-notes", role: "status" });
  let last = "";
  const aboutData = derived(
    (now) => [now.curves, now.members[0]],
    (now) => {
      const curves = now.members.map((index) => now.curves[index]);
      const onAll = (note: string) => curves.every((curve) => curve.notes.includes(note));
      const each = curves.flatMap(({ name, notes }) =>
        notes.map((note) => (onAll(note) || note.includes("≈") ? note : `${name}: ${note}`)),
      );
      const lines = [...new Set(each)];
      const more = `${lines.length - MOST_NOTES + 1} more notes like these are left out.`;
      return lines.length > MOST_NOTES ? [...lines.slice(0, MOST_NOTES - 1), more] : lines;
    },
  );
  return {
    el,
    update(now) {
      const { state, moved, overview } = now;
      const lines = new Set(aboutData(now));
      for (const line of [aboutMarks(now), withAdvice && aboutFewCaught(now)])
        if (line) lines.add(line);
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
      el.replaceChildren(...[...lines].map(noteElement));
    },
  };
}
