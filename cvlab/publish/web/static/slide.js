// One slide and its steps: first the stages of its poll, and then the moves of its demo.

import { setText } from "../../../live/player/dom.js";
import { PollPlayer } from "../../../live/player/poll.js";
import { bringToLife } from "./recorded.js";
import { VotePanel } from "./room.js";

const GLIDE_TIME = 900;
const LOWEST = 696; // below it is the slide's number
const WIDEST = 1200;
const NARROWEST = 640; // of a picture. Past that, the text shrinks too
const STAGE_NAMES = { asked: "", open: "", closed: "closed", bars: "votes", revealed: "answer" };

export class Slide {
  #stops;
  #stages = [];
  #explorer = null;
  #poll = null;
  #spec;
  #room;
  #panel;
  #goToStep;
  #target = 0; // the stop that the explorer is at, or is on its way to
  step = 0;
  isHandMoved = false;

  // `room` is {link, invitation}, or null. `goToStep` is for when the mouse has changed the step.
  constructor(node, room, goToStep) {
    this.node = node;
    ({ stops: this.#stops, minutes: this.minutes } = JSON.parse(node.dataset.slide));
    this.#room = room;
    this.#goToStep = goToStep;
    const box = node.querySelector(".poll");
    if (box) this.#setUpPoll(box);
  }

  get title() {
    return this.node.querySelector("h1, h2");
  }

  get revealStep() {
    return Math.max(0, this.#stages.length - 1);
  }

  get lastStep() {
    return this.revealStep + Math.max(0, this.#stops.length - 1);
  }

  // What the step shows, in a word or two.
  stepName(step) {
    return step > this.revealStep ? `move ${step - this.revealStep}` : (STAGE_NAMES[this.#stages[step]] ?? "");
  }

  async load() {
    if (this.#stops.length) {
      const start = this.#stops[this.#target];
      const figure = this.node.querySelector("figure");
      this.#explorer = await bringToLife(figure, { start, width: 860, moved: () => (this.isHandMoved = true) });
      if (this.#stops[this.#target] !== start) this.#explorer.glideTo(this.#stops[this.#target], 0);
    }
    await Promise.allSettled([...this.node.querySelectorAll("img")].map((image) => image.decode()));
    this.fit();
    new ResizeObserver(() => this.fit()).observe(this.node.querySelector(".cvlab-readout, .question") ?? this.title);
  }

  show(step, { glide = false, action } = {}) {
    this.step = step;
    this.isHandMoved = false;
    this.#target = Math.max(0, step - this.revealStep);
    this.#explorer?.glideTo(this.#stops[this.#target], glide && !matchMedia("(prefers-reduced-motion)").matches ? GLIDE_TIME : 0);
    const stage = this.#stages[Math.min(step, this.revealStep)];
    this.#poll?.show({ revealed: stage === "revealed" });
    this.#room?.link.show(this.#spec ?? null, stage, this.#panel && ((counts) => this.#panel.show(stage, counts)), action);
    setText(this.node.querySelector(".number span"), this.stepName(step) && ` · ${this.stepName(step)}`);
    this.fit();
  }

  // Shrink the picture, and then if need be the text, until nothing is cut off. Neither grows back, so nothing jumps.
  fit() {
    const { node } = this;
    const value = (name, first) => Number(node.style.getPropertyValue(name) || first);
    const formulas = [...node.querySelectorAll("div.math, pre, table")];
    const isTooWide = () => formulas.some((part) => part.scrollWidth > node.clientWidth - 78);
    const hasPicture = node.querySelector("img:not(.vote img)");
    const parts = [...node.querySelectorAll(":scope > :not(.number, template)")];
    const isTooTall = () => parts.some((part) => part.offsetTop + part.offsetHeight > LOWEST);
    while (isTooTall() || isTooWide()) {
      const width = value("--picture", WIDEST);
      const text = value("--text", 1);
      if (hasPicture && !isTooWide() && (width > NARROWEST || (text <= 0.7 && width > 100))) {
        node.style.setProperty("--picture", width - 20);
      } else if (text > 0.3) {
        node.style.setProperty("--text", text - 0.05);
      } else {
        break;
      }
    }
  }

  #setUpPoll(box) {
    this.#spec = JSON.parse(box.dataset.poll);
    this.#stages = this.#room ? ["open", "closed", "bars", "revealed"] : ["asked", "revealed"];
    this.#poll = new PollPlayer(this.#spec, { changed: (state) => state.revealed && this.#goToStep(this.revealStep) });
    box.replaceChildren(this.#poll.node);
    if (this.#room) {
      const options = [...box.querySelectorAll(".cvlab-options button")];
      this.#panel = new VotePanel(this.#room.invitation, options, (action) => this.#goToStep(0, action));
      box.after(this.#panel.node);
    }
    // Room is kept for the answer, so that nothing moves when it comes.
    this.#poll.show({ revealed: true });
    const feedback = box.querySelector(".cvlab-feedback");
    feedback.style.minHeight = `${feedback.offsetHeight / parseFloat(getComputedStyle(feedback).fontSize)}em`;
    this.#poll.show({});
  }
}
