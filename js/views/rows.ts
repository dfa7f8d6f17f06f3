// The first few of the user's rows in a cell. They come by message, so nothing ever saves them.
import type { RowsQuery } from "../core/protocol";
import { button, h, type View, write } from "../dom";
import { NoKernel } from "../host";
import { PATIENCE, type Session } from "../session";
import { scroller } from "./scroller";
import { CELL_NAMES } from "./words";

type Cell = RowsQuery["cell"];

export function rowsPreview(session: Session): View & { toggle(cell: Cell): void } {
  const [caption, table] = [h("span"), h("table")];
  const close = button("×", () => cell && toggle(cell), {
    "aria-label": "Hide these rows",
    class: "rw-plain",
  });
  const el = h(
    "div",
    { class: "rw-rows", hidden: true },
    h("div", "rw-heading", caption, close),
    scroller("Rows", table),
  );
  let cell: Cell | undefined;
  let asked = "";
  let timer: ReturnType<typeof setTimeout>;

  function toggle(picked: Cell): void {
    cell = picked === cell ? undefined : picked;
    el.hidden = !cell;
    update();
  }

  async function fetchRows(question: RowsQuery): Promise<void> {
    const isCurrent = () => asked === JSON.stringify(question);
    const fail = (why: string) => {
      if (!isCurrent()) return;
      write(caption, why);
      table.replaceChildren();
    };
    timer = setTimeout(fail, PATIENCE, "Waiting for Python. Rows need a running kernel.");
    const waiting = timer;
    try {
      const answer = await session.host.ask?.("rows", question);
      if (!answer || !isCurrent()) return;
      const line = (tag: "th" | "td", texts: string[]) =>
        h("tr", {}, ...texts.map((text) => h(tag, {}, text)));
      const which = `${CELL_NAMES[question.cell]}s at ${[question.reviewFrom ?? [], question.threshold].flat().join(" and ")}`;
      write(
        caption,
        answer.rows.length
          ? `${which}, worst first. For all of them: .rows("${question.cell}")`
          : `${which}: none.`,
      );
      table.replaceChildren(
        h("thead", {}, line("th", answer.header)),
        h("tbody", {}, ...answer.rows.map((row) => line("td", row))),
      );
    } catch (error) {
      const gone = "The kernel has stopped. Run the cell again to see rows.";
      fail(error instanceof NoKernel ? gone : (error as Error).message);
    } finally {
      clearTimeout(waiting);
    }
  }

  function update(): void {
    if (cell?.startsWith("review") && !session.now.outcome.hasZone) toggle(cell);
    const question = cell && {
      cell,
      curve: session.now.state.selected,
      threshold: session.now.point.threshold,
      reviewFrom: session.now.outcome.hasZone ? session.now.outcome.ruleOut.threshold : null,
      version: session.now.state._data.version,
    };
    if (asked === (JSON.stringify(question) ?? "")) return;
    asked = JSON.stringify(question) ?? "";
    clearTimeout(timer);
    if (question) timer = setTimeout(fetchRows, 120, question);
  }
  return { el, update, toggle };
}
