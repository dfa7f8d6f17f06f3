// Everything is placed in percentages, so resizing and printing need no script.

import { along } from "../core/axis";
import type { Mark, Panel } from "../core/protocol";
import { color, h, set, svg, write } from "../dom";
import { colorAt, markAttributes, type Scales, type Shape, type Surface } from "./surface";

export function svgSurface({ marks, margin }: Panel): Surface & { el: HTMLElement } {
  const elements = marks.map(markElement);
  const grid = svg("g", { class: "rw-grid" });
  // One per cent of room on each side keeps a line along the frame at its full width.
  const room = { x: "-1%", y: "-1%", width: "102%", height: "102%", viewBox: "-10 -10 1020 1020" };
  const points = elements.filter((_, index) => marks[index].kind === "points");
  const lines = elements.filter((el) => !points.includes(el));
  const paths = svg("svg", { ...room, preserveAspectRatio: "none" }, ...lines);
  const hasAxes = margin[2] > 0;
  const plot = h("div", { class: "rw-plot", style: `inset:${margin.join("px ")}px` });
  plot.append(svg("svg", {}, grid, paths, ...points));
  const yLabel = h("span", { class: "rw-y-label", style: `left:${-margin[3]}px` });
  const labels = [h("span", "rw-x-label"), yLabel];
  if (hasAxes) plot.append(...labels);
  let scales: Scales;
  const place = ([atX, atY]: Shape[number]) => [along(scales.x, atX), 1 - along(scales.y, atY)];

  return {
    el: h("div", { "data-surface": "svg" }, plot),
    setScales(next) {
      scales = next;
      if (!hasAxes) return;
      write(labels[0], scales.x.label);
      write(labels[1], scales.y.label);
      grid.replaceChildren();
      for (const [position, label] of scales.x.ticks) {
        const x = `${along(scales.x, position) * 100}%`;
        const text = svg("text", { x, y: "100%", dy: "1.3em", "text-anchor": "middle" }, label);
        grid.append(svg("line", { x1: x, x2: x, y2: "100%" }), text);
      }
      for (const [position, label] of scales.y.ticks) {
        const y = `${(1 - along(scales.y, position)) * 100}%`;
        const text = svg("text", { x: -6, y, dy: "0.32em", "text-anchor": "end" }, label);
        grid.append(svg("line", { y1: y, y2: y, x2: "100%" }), text);
      }
    },
    setShape(index, shape) {
      const mark = marks[index];
      const placed = shape.map(place);
      if (mark.kind !== "points") set(elements[index], { d: pathData(placed) });
      else elements[index].replaceChildren(...placed.flatMap((at, nth) => circle(mark, at, nth)));
    },
  };
}

function markElement(mark: Mark): SVGElement {
  const paint = color(mark.color);
  const style = {
    points: undefined,
    area: `fill:${paint};opacity:${mark.opacity}`,
    line: `fill:none;stroke:${paint};opacity:${mark.opacity};stroke-width:${mark.size};stroke-dasharray:${mark.dash}`,
  }[mark.kind];
  return svg(mark.kind === "points" ? "g" : "path", { ...markAttributes(mark), style });
}

function pathData(placed: number[][]): string {
  let drawing = false;
  let data = "";
  for (const [x, y] of placed) {
    const visible = !Number.isNaN(x + y);
    if (visible) data += `${drawing ? "L" : "M"}${(x * 1000).toFixed(1)} ${(y * 1000).toFixed(1)}`;
    drawing = visible;
  }
  return data;
}

function circle(mark: Mark, [x, y]: number[], nth: number): SVGElement[] {
  if (Number.isNaN(x + y)) return [];
  const style = `fill:${color(colorAt(mark, nth))}`;
  return [svg("circle", { cx: `${x * 100}%`, cy: `${y * 100}%`, r: mark.size / 2, style })];
}
