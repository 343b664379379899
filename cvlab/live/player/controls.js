// The controls above a picture. Each reports to a `hand`, and is told what to show by `show(position, options)`.
//
// hand.take() says that the control is about to be used, and hand.move(position) that it has been.
// `around(position)` lists the control's other positions, nearest first.
// `between(from, to, share)` is its position when it has come that share of the way.

import { button, clamp, element, setText, uniqueName } from "./dom.js";

function outwards(position, count) {
  const found = [];
  for (let distance = 1; distance < count && found.length < 600; distance++) {
    found.push(...[position + distance, position - distance].filter((other) => other >= 0 && other < count));
  }
  return found;
}

const partWay = (from, to, share) => Math.round(from + share * (to - from));

function whenApproached(node, action) {
  for (const type of ["focusin", "pointerenter", "pointerdown"]) node.addEventListener(type, action);
}

// Room for the longest value, so that the slider keeps its length as it moves.
function makeRoom(node, texts) {
  const longest = texts.reduce((most, text) => Math.max(most, text.length), parseInt(node.style.minWidth) || 0);
  node.style.minWidth = `${Math.min(longest, 24)}ch`;
}

function slider(spec, hand) {
  const id = uniqueName();
  const input = element("input", { type: "range", id, min: 0, step: 1 });
  const value = element("span", { class: "cvlab-value", "aria-hidden": "true" });
  const play = button("", hand.play, { class: "cvlab-play" });
  const node = element("div", { class: "cvlab-slider" }, element("label", { for: id }, spec.label), input, value, play);
  let shown = [];
  input.addEventListener("input", () => hand.move(input.valueAsNumber));
  whenApproached(node, hand.take);
  return {
    node,
    input,
    around: (position) => outwards(position, shown.length),
    between: partWay,
    count: () => shown.length,
    showPlaying(isPlaying) {
      play.classList.toggle("cvlab-playing", isPlaying);
      play.title = `${isPlaying ? "Pause" : "Play"} ${spec.label}`;
      play.setAttribute("aria-label", play.title);
    },
    show(position, options) {
      if (options !== shown) {
        shown = options;
        input.max = options.length - 1;
        makeRoom(value, options);
      }
      input.value = position;
      input.setAttribute("aria-valuetext", options[position]);
      setText(value, options[position]);
    },
  };
}

function choice(spec, hand) {
  const label = element("span", { "aria-hidden": "true" }, spec.label);
  const node = element("div", { class: "cvlab-choice", role: "group", "aria-label": spec.label }, label);
  let shown = [];
  let buttons = [];
  whenApproached(node, hand.take);
  return {
    node,
    around: (position) => outwards(position, shown.length),
    between: (from, to) => to,
    show(position, options) {
      if (options.join("\n") !== shown.join("\n")) {
        shown = options;
        buttons = options.map((text, i) => button(text, () => hand.move(i)));
        node.replaceChildren(label, ...buttons);
      }
      buttons.forEach((each, i) => each.setAttribute("aria-pressed", i === position));
    },
  };
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// A point's positions run along the bottom row of its grid, then along the next, and so on. Its handle is on the picture.
function point(spec, hand) {
  const { columns } = spec;
  const count = spec.options.length;
  const cell = (position) => [position % columns, Math.floor(position / columns)];
  const value = element("span", { class: "cvlab-value" });
  const node = element("div", { class: "cvlab-point", "aria-hidden": "true" }, `${spec.label} (drag it)`, value);
  const handle = element("div", {
    class: "cvlab-handle",
    tabindex: 0,
    role: "slider",
    "aria-roledescription": "point, moved by the four arrow keys",
    "aria-label": spec.label,
    "aria-valuemin": 0,
    "aria-valuemax": count - 1,
  });
  let current = 0;
  makeRoom(value, spec.options);
  whenApproached(handle, hand.take);
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [column, row] = cell(current);
    const [right, up] = ARROWS[event.key];
    const [rightwards, upwards] = control.directions; // an axis may run backwards
    const newRow = clamp(row + up * upwards, 0, count / columns - 1);
    hand.move(newRow * columns + clamp(column + right * rightwards, 0, columns - 1));
  });
  const control = {
    node,
    handle,
    directions: [1, 1],
    between(from, to, share) {
      const [column, row] = cell(from).map((start, axis) => partWay(start, cell(to)[axis], share));
      return row * columns + column;
    },
    around(position) {
      const [column, row] = cell(position);
      const found = [];
      for (let other = Math.max(0, row - 12); other <= Math.min(count / columns - 1, row + 12); other++) {
        for (let across = Math.max(0, column - 12); across <= Math.min(columns - 1, column + 12); across++) {
          found.push([Math.hypot(across - column, other - row), other * columns + across]);
        }
      }
      return found.sort((a, b) => a[0] - b[0]).map(([, other]) => other);
    },
    show(position, options) {
      current = position;
      handle.setAttribute("aria-valuenow", position);
      handle.setAttribute("aria-valuetext", options[position]);
      setText(value, options[position]);
    },
  };
  return control;
}

export const makeControl = (spec, hand) => ({ slider, choice, point })[spec.kind](spec, hand);
