// Sorting and filtering for a table of hundreds of rows, of which a drag redraws only those in view.
import { button, h, scroller, set, textBox } from "../dom";

/** A pause of this many milliseconds brings the other rows, and the order, up to date. */
const REST = 150;

export interface LongRow {
  el: HTMLElement;
  name: string;
  /** What it is sorted by in each column after that of the names. */
  value(column: number): number;
  draw(): void;
}

export function longTable(label: string, signal: AbortSignal, table = h("table")) {
  const el = scroller("rw-scroller", label, table);
  const filter = textBox({ placeholder: "Filter", "aria-label": "Filter by name" });
  let rows: LongRow[] = [];
  let heads: HTMLElement[] = [];
  let order: { column: number; sign: number } | undefined;
  let resting: ReturnType<typeof setTimeout>;
  const unseen = new Set<Element>();
  function watch(entries: IntersectionObserverEntry[]): void {
    for (const one of entries) unseen[one.isIntersecting ? "delete" : "add"](one.target);
  }
  const watcher = new IntersectionObserver(watch, { root: el });
  signal.addEventListener("abort", () => {
    watcher.disconnect();
    clearTimeout(resting);
  });

  function arrange(): void {
    const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
    for (const row of rows) set(row.el, { hidden: !row.name.toLowerCase().includes(wanted) });
    const { column, sign } = order ?? { column: -1, sign: 0 };
    for (const [place, head] of heads.entries())
      set(head, { "aria-sort": place === column && (sign > 0 ? "ascending" : "descending") });
    const sorted = rows.toSorted((one, two) => sign && compare(one, two, column, sign));
    const body = rows[0].el.parentElement as HTMLElement;
    if (sorted.every((row, place) => body.children[place] === row.el)) return;
    const focused = document.activeElement as HTMLElement | null;
    body.append(...sorted.map((row) => row.el));
    if (body.contains(focused)) focused?.focus({ preventScroll: true });
  }
  filter.addEventListener("input", arrange);

  /** Ascending, then descending, then as the rows came. */
  function sortBy(column: number): void {
    const sign = order?.column === column ? order.sign : 0;
    order = sign < 0 ? undefined : { column, sign: sign ? -1 : 1 };
    arrange();
  }

  return {
    el,
    filter,
    /** Take new rows, under a heading for each key. The caller writes the headings. */
    hold(keys: string[], newRows: LongRow[], footers: HTMLElement[]) {
      // The order follows its column, wherever that now stands.
      const column = order ? keys.indexOf(heads[order.column].dataset.key ?? "") : -1;
      order = order && column >= 0 ? { ...order, column } : undefined;
      const made = keys.map((key, place) => {
        const sorter = button("", () => sortBy(place), { class: "rw-sort", title: "Sort" });
        return { sorter, head: h("th", { scope: "col", "data-key": key }, sorter) };
      });
      [rows, heads] = [newRows, made.map(({ head }) => head)];
      const body = h("tbody", {}, ...rows.map((row) => row.el));
      const head = h("thead", {}, h("tr", {}, ...heads));
      table.replaceChildren(head, body, h("tfoot", {}, ...footers));
      filter.hidden = rows.length <= 10;
      watcher.disconnect();
      unseen.clear();
      for (const row of rows) watcher.observe(row.el);
      arrange();
      return made;
    },
    draw(): void {
      for (const row of rows) if (!unseen.has(row.el)) row.draw();
      clearTimeout(resting);
      resting = setTimeout(() => {
        for (const row of rows) row.draw();
        if (order) arrange();
      }, REST);
    },
  };
}

/** A figure that is undefined comes last either way. */
function compare(one: LongRow, two: LongRow, column: number, sign: number): number {
  if (!column) return sign * one.name.localeCompare(two.name, undefined, { numeric: true });
  const [a, b] = [one.value(column - 1), two.value(column - 1)];
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || sign * (a - b) || 0;
}
