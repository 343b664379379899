// The picture: a background image, an SVG over it, and the panels on which a control can be dragged.
//
// A background's `places` say, for each such control, where its panel and its positions are, as fractions of the
// picture: {box: [left, top, width, height], x: [...], y: [...]}. A slider has only one of x and y.

import { element, uniqueName } from "./dom.js";

const percent = (fraction) => `${100 * fraction}%`;

function nearest(places, wanted) {
  let best = 0;
  places.forEach((place, i) => {
    if (Math.abs(place - wanted) < Math.abs(places[best] - wanted)) best = i;
  });
  return best;
}

export class Picture {
  #back = element("div");
  #front = element("div", { class: "cvlab-front" });
  #image = element("div", { role: "img" }, this.#back, this.#front);
  #panels = element("div");
  #ids = uniqueName(); // ids in an inline SVG are shared with the whole page
  #background = null;
  #positions = [];
  #controls;
  #hands;
  node = element("div", { class: "cvlab-picture" }, this.#image, this.#panels);

  constructor(controls, hands) {
    this.#controls = controls;
    this.#hands = hands;
    this.node.append(...controls.flatMap((control) => control.handle ?? []));
    this.node.addEventListener("pointerdown", (event) => this.#grab(event));
    this.node.addEventListener("pointerover", (event) => this.#hands[this.#controlAt(event)]?.take());
  }

  show(frame) {
    if (frame.background && frame.background !== this.#background) this.#setBackground(frame.background);
    this.#front.innerHTML = frame.svg.replaceAll("cvlab-id", this.#ids);
    this.#image.setAttribute("aria-label", frame.readout);
  }

  placeHandles(positions) {
    this.#positions = positions;
    this.#controls.forEach(({ handle }, i) => {
      const place = this.#background?.places[i];
      if (!handle || !place) return;
      const [x, y] = this.#whereIs(i, place);
      Object.assign(handle.style, { left: percent(x), top: percent(y) });
    });
  }

  #whereIs(i, { x, y }) {
    return [x[this.#positions[i] % x.length], y[Math.floor(this.#positions[i] / x.length)]];
  }

  #setBackground(background) {
    this.#background = background;
    this.#back.replaceChildren(background.image);
    this.node.style.setProperty("--cvlab-drawn-width", `${background.width}px`);
    const panels = Object.entries(background.places).map(([i, { box, x, y }]) => {
      if (x && y) this.#controls[i].directions = [x.at(-1) < x[0] ? -1 : 1, y.at(-1) > y[0] ? -1 : 1];
      const panel = element("div", { class: `cvlab-panel cvlab-along-${x ? "x" : ""}${y ? "y" : ""}` });
      const [left, top, width, height] = box.map(percent);
      Object.assign(panel.style, { left, top, width, height });
      return panel;
    });
    this.#panels.replaceChildren(...panels);
  }

  #fractions(event) {
    const { left, top, width, height } = this.node.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  // The control whose handle or panel is under the pointer. Where a panel has several, the nearest point.
  #controlAt(event) {
    const byHandle = this.#controls.findIndex(({ handle }) => handle === event.target);
    if (byHandle >= 0) return byHandle;
    const [x, y] = this.#fractions(event);
    let found;
    let least = Infinity;
    for (const [i, place] of Object.entries(this.#background?.places ?? {})) {
      const [left, top, width, height] = place.box;
      if (x < left || x > left + width || y < top || y > top + height) continue;
      const [pointX, pointY] = place.x && place.y ? this.#whereIs(i, place) : [9, 9];
      const distance = Math.hypot(pointX - x, pointY - y);
      if (distance < least) [found, least] = [Number(i), distance];
    }
    return found;
  }

  #grab(event) {
    const i = this.#controlAt(event);
    if (i === undefined || event.button !== 0) return;
    const follow = (moved) => {
      const place = this.#background.places[i];
      const [x, y] = this.#fractions(moved);
      const column = place.x ? nearest(place.x, x) : 0;
      const row = place.y ? nearest(place.y, y) : 0;
      this.#hands[i].move(row * (place.x?.length ?? 1) + column);
    };
    event.preventDefault();
    (this.#controls[i].handle ?? this.#controls[i].input).focus({ preventScroll: true });
    this.node.setPointerCapture(event.pointerId);
    const drag = new AbortController();
    const { signal } = drag;
    this.node.addEventListener("pointermove", follow, { signal });
    this.node.addEventListener("pointerup", follow, { signal });
    this.node.addEventListener("lostpointercapture", () => drag.abort(), { signal });
    if (event.pointerType !== "touch") follow(event); // a finger may only be starting to scroll the page
  }
}
