import { thinned } from "../charts/scales";
import { along, type Scale, type Tick } from "../core/axis";
import { clamp } from "../core/numbers";
import { h, onResize } from "../dom";
import { latest } from "../latest";

/** The labels under an axis that is no chart's. They keep within its ends, give or take a letter. */
export function tickRow(name: string, signal: AbortSignal) {
  const el = h("div", { class: name, "aria-hidden": "true" });
  let [shown, letters]: [Scale | undefined, number] = [undefined, 60];
  const draw = latest((scale: Scale, room: number) => {
    const ticks = scale.ticks.map(([position, label]): Tick => {
      const inset = (label.length / 2 - 1.5) / room;
      return [clamp(along(scale, position), inset, 1 - inset), label];
    });
    const fitting = thinned({ ...scale, domain: [0, 1], ticks }, room, Infinity).ticks;
    const named = fitting.filter(([, label]) => label);
    el.replaceChildren(
      ...named.map(([at, label]) => h("span", { style: `left:${at * 100}%` }, label)),
    );
  });
  onResize(el, signal, () => {
    letters = el.clientWidth / (Number.parseFloat(getComputedStyle(el).fontSize) * 0.66) || letters;
    if (shown) draw(shown, letters);
  });
  return {
    el,
    show(scale: Scale): void {
      shown = scale;
      draw(scale, letters);
    },
  };
}
