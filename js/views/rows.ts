// The first few of the user's rows in a cell. They come by message, so nothing ever saves them.

import type { RowsQuery } from "../core/protocol";
import { button, buttonRow, cross, h, onKey, scroller, set, write } from "../dom";
import { NoKernel } from "../host";
import { PATIENCE, type Session } from "../session";
import { CELL_NAMES } from "../wording/words";
import { cardView } from "./card";

type Cell = RowsQuery["cell"];

/** What a cell's rows are called in the order of `w.rows`, and in the reverse of it. */
const ORDERS: Record<Cell, string[]> = {
  fp: ["Worst", "Nearest the threshold"],
  fn: ["Worst", "Nearest the threshold"],
  tp: ["Nearest the threshold", "Surest"],
  tn: ["Nearest the threshold", "Surest"],
  review_positive: ["Least suspicious", "Most suspicious"],
  review_negative: ["Most suspicious", "Least suspicious"],
};

export function rowsPreview(session: Session, mark: (cell?: Cell) => void) {
  const [caption, cards] = [h("span"), scroller("rw-cards", "Rows")];
  const orders = [false, true].map((wanted) =>
    button("", () => {
      reverse = wanted;
      update();
    }),
  );
  const close = cross("Hide these rows", dismiss);
  const top = h("div", "rw-heading", caption, buttonRow(...orders), close);
  const el = h("div", { class: "rw-rows", hidden: true }, top, cards);
  let cell: Cell | undefined;
  let reverse = false;
  /** Whether the first rows since a click are still to come. */
  let isOpening = false;
  let asked = "";
  let timer: ReturnType<typeof setTimeout>;

  /** The focus goes back to the cell that opened the rows. */
  function dismiss(): void {
    el.closest(".rw")?.querySelector<HTMLElement>(`[data-cell=${cell}]`)?.focus();
    if (cell) toggle(cell);
  }
  onKey(el, "Escape", dismiss);

  function toggle(picked: Cell): void {
    cell = picked === cell ? undefined : picked;
    el.hidden = !cell;
    isOpening = true;
    mark(cell);
    update();
    el.scrollIntoView({ block: "nearest" });
  }

  async function fetchRows(question: RowsQuery): Promise<void> {
    const isCurrent = () => asked === JSON.stringify(question);
    const fail = (why: string) => {
      if (!isCurrent()) return;
      write(caption, why);
      cards.replaceChildren();
    };
    timer = setTimeout(fail, PATIENCE, "Waiting for Python. Rows need a running kernel.");
    const waiting = timer;
    try {
      const answer = await session.host.ask?.("rows", question);
      if (!answer || !isCurrent()) return;
      const which = `${CELL_NAMES[question.cell]}s at ${[question.reviewFrom ?? [], question.threshold].flat().join(" and ")}`;
      const more = `For all rows${answer.hasAllColumns ? "" : " and columns"}: .rows("${question.cell}")`;
      write(caption, answer.cards.length ? `${which}. ${more}` : `${which}: none.`);
      cards.replaceChildren(...answer.cards.map((card) => cardView(card, 2)));
      if (isOpening) el.scrollIntoView({ block: "nearest" });
      isOpening = false;
    } catch (error) {
      const gone = "The kernel has stopped. Run the cell again to see rows.";
      fail(error instanceof NoKernel ? gone : (error as Error).message);
    } finally {
      clearTimeout(waiting);
    }
  }

  function update(): void {
    const { outcome, overview } = session.now;
    if (cell && (overview || (cell.startsWith("review") && !outcome.hasZone))) toggle(cell);
    orders.forEach((order, nth) => {
      set(order, { "aria-pressed": `${Boolean(nth) === reverse}` });
      write(order, cell ? ORDERS[cell][nth] : "");
    });
    const question = cell && {
      cell,
      reverse,
      curve: session.now.state.selected,
      threshold: session.now.point.threshold,
      reviewFrom: outcome.hasZone ? outcome.ruleOut.threshold : null,
      version: session.now.state._data.version,
    };
    if (asked === (JSON.stringify(question) ?? "")) return;
    asked = JSON.stringify(question) ?? "";
    clearTimeout(timer);
    if (question) timer = setTimeout(fetchRows, 120, question);
  }
  return { el, update, toggle };
}
