// One of the user's rows, to be read: short facts in a line, and texts and pictures side by side.

import type { Card, Field } from "../core/protocol";
import { button, h } from "../dom";

const LONGEST_FACT = 24;

function pictureView(src: string, alt: string): HTMLElement {
  const large = h("div", { class: "rw-enlarged", popover: "auto" }, h("img", { src, alt }));
  const attributes = { class: "rw-picture", title: "Enlarge" };
  const small = button(h("img", { src, alt }), () => large.showPopover(), attributes);
  large.addEventListener("click", () => large.hidePopover());
  return h("div", {}, small, large);
}

function fieldView({ name, text, picture, sound }: Field): HTMLElement {
  let value: HTMLElement = h("bdi", {}, text);
  if (picture) value = pictureView(picture, name);
  if (sound) value = h("audio", { src: sound, controls: true, "aria-label": name });
  return h("div", {}, h("div", "rw-muted", name), value);
}

/** The first `leading` fields are always facts. If all the others are short, none is. */
export function cardView({ fields }: Card, leading = 0): HTMLElement {
  const isLong = ({ text, picture, sound }: Field) =>
    Boolean(picture || sound) || text.length > LONGEST_FACT;
  const isMain = (field: Field, place: number) =>
    place >= leading && (isLong(field) || (!leading && fields.length <= 2));
  const lists = {
    "rw-facts": fields.filter((field, place) => !isMain(field, place)),
    "rw-texts": fields.filter(isMain),
  };
  const filled = Object.entries(lists).filter(([, own]) => own.length);
  return h("div", "rw-card", ...filled.map(([kind, own]) => h("div", kind, ...own.map(fieldView))));
}
