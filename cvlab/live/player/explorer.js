// The player: controls, a picture and a readout. It computes nothing, and does not care where frames come from.
//
// spec: {controls: [{kind, label, options, start}, ...], widths: [the widths in which frames can be drawn]}
// host: {source (see frames.js), moved(positions), stalled: what to say when frames do not come}

import { makeControl } from "./controls.js";
import { button, clamp, element, keepKeys, setText } from "./dom.js";
import { Frames } from "./frames.js";
import { Picture } from "./picture.js";

const SMALLEST_SCALE = 0.8; // text is drawn 14 px high, and so stays above 11 px
const PLAY_TIME = 6000;
const PATIENCE = 4000;

export class ExplorerPlayer {
  #spec;
  #host;
  #frames;
  #controls;
  #picture;
  #readout = element("div", { class: "cvlab-readout", role: "status" });
  #notice = element("div", { class: "cvlab-notice" });
  #resizes = new ResizeObserver(([entry]) => this.#resize(entry.contentRect.width));
  #width;
  #room = 0;
  #options;
  // A control that follows another may have no such position just now. It then shows the last one that it has.
  #wanted;
  #held = null; // the control that the hand is on or near
  #lastMoved = null;
  #frame = null;
  #stallTimer = null;
  #playing = null;
  #gliding = null;

  constructor(spec, host) {
    this.#spec = spec;
    this.#host = host;
    this.#width = spec.widths[0];
    this.#options = spec.controls.map((control) => control.options);
    this.#wanted = spec.controls.map((control) => control.start);
    this.#frames = new Frames(host.source, (frames, wereWantedNow) => this.#arrived(frames, wereWantedNow));
    const hands = spec.controls.map((_, i) => ({
      take: () => this.#take(i),
      move: (position) => {
        this.#pause();
        this.#move(i, position);
      },
      play: () => this.#togglePlay(i),
    }));
    this.#controls = spec.controls.map((control, i) => makeControl(control, hands[i]));
    this.#controls.forEach((control) => control.showPlaying?.(false));
    this.#picture = new Picture(this.#controls, hands);
    this.#picture.node.append(this.#notice);

    const reset = button("Reset", () => this.#reset(), { class: "cvlab-reset", title: "Back to the starting values" });
    const bar = element("div", { class: "cvlab-controls" }, ...this.#controls.map((control) => control.node), reset);
    const kind = this.#controls.length ? "cvlab-explorer" : "cvlab-figure";
    this.node = element("div", { class: `cvlab ${kind}` }, this.#picture.node, this.#readout);
    if (this.#controls.length) this.node.prepend(bar);
    keepKeys(this.node);
  }

  // Go to these positions. `reply` holds a frame that the host has made unasked, at the given width or the first.
  async goTo(positions, reply, width) {
    const [frame] = await this.#frames.add(width ?? this.#spec.widths[0], reply);
    this.#width = width ?? this.#width;
    this.#pause();
    this.#wanted = [...positions];
    this.#draw(frame);
    this.#update();
    this.#resizes.observe(this.node);
  }

  // Move the controls to these positions over so many milliseconds, as a hand would. Buttons change at once.
  glideTo(positions, duration) {
    this.#pause();
    const from = this.#positions;
    const began = performance.now();
    const step = () => {
      const share = duration ? Math.min(1, (performance.now() - began) / duration) : 1;
      this.#wanted = this.#controls.map((control, i) => control.between(from[i], positions[i], share));
      this.#update();
      if (share < 1) this.#gliding = requestAnimationFrame(step);
    };
    step();
  }

  widthFor(room) {
    const { widths } = this.#spec;
    return widths.find((width) => room >= SMALLEST_SCALE * width) ?? widths.at(-1);
  }

  close() {
    this.#pause();
    clearTimeout(this.#stallTimer);
    this.#resizes.disconnect();
    this.#frames.close();
  }

  get #positions() {
    return this.#wanted.map((position, i) => Math.min(position, this.#options[i].length - 1));
  }

  #take(i) {
    if (this.#playing || this.#held === i) return;
    this.#held = i;
    this.#update();
  }

  #move(i, position) {
    if (this.#lastMoved !== i && this.#stallTimer === null) this.#wanted = this.#positions;
    this.#lastMoved = this.#held = i;
    this.#wanted = this.#wanted.with(i, position);
    this.#update();
    this.#host.moved(this.#wanted);
  }

  #reset() {
    this.#pause();
    this.#wanted = this.#spec.controls.map((control) => control.start);
    this.#update();
    this.#host.moved(this.#wanted);
  }

  #resize(room) {
    if (!room || room === this.#room) return; // a hidden player has no room, and keeps what it has
    this.#room = room;
    this.#readout.style.minHeight = "";
    this.#width = this.widthFor(room);
    this.#update();
  }

  #arrived(frames, wereWantedNow) {
    // The hand may have moved on, but a recent picture is better than an old one.
    if (wereWantedNow && frames.length && this.#stallTimer !== null) this.#draw(frames[0]);
    if (this.#stallTimer !== null) this.#update();
  }

  #update() {
    const frame = this.#frames.get(this.#width, this.#wanted);
    if (frame) {
      this.#draw(frame);
      this.#options = this.#options.map((options, i) => frame.options[i] ?? options);
    }
    const positions = this.#positions;
    this.#controls.forEach((control, i) => control.show(positions[i], this.#options[i]));
    this.#picture.placeHandles(positions);
    this.#showWaiting(!frame);

    const held = this.#held;
    const from = held === this.#lastMoved ? this.#wanted : positions;
    const soon = held === null ? [] : this.#controls[held].around(positions[held]).map((other) => from.with(held, other));
    this.#frames.want(this.#width, this.#wanted, soon);
  }

  #draw(frame) {
    if (frame === this.#frame) return;
    const isShorter = this.#frame && frame.readout.length < this.#frame.readout.length;
    // The readout never shrinks again, so that the page below it does not jump about.
    if (isShorter && this.node.isConnected) this.#readout.style.minHeight = `${this.#readout.offsetHeight}px`;
    this.#frame = frame;
    this.#picture.show(frame);
    setText(this.#readout, frame.readout);
    this.#readout.classList.toggle("cvlab-wrong", frame.failed);
  }

  #showWaiting(isWaiting) {
    if (isWaiting === (this.#stallTimer !== null)) return;
    clearTimeout(this.#stallTimer);
    this.#stallTimer = isWaiting ? setTimeout(() => setText(this.#notice, this.#host.stalled), PATIENCE) : null;
    setText(this.#notice, isWaiting ? "Updating…" : "");
    this.node.classList.toggle("cvlab-waiting", isWaiting);
    this.#readout.setAttribute("aria-busy", isWaiting);
  }

  #togglePlay(i) {
    const wasPlaying = this.#playing?.i === i;
    this.#pause();
    if (wasPlaying) return;
    const last = this.#controls[i].count() - 1;
    const stride = Math.ceil(last / 300);
    const step = () => {
      if (this.#stallTimer !== null) return; // every frame is shown, however long it takes
      const position = Math.min(last, this.#positions[i] + stride);
      this.#move(i, position);
      if (position === last) this.#pause();
    };
    if (this.#positions[i] === last) this.#move(i, 0);
    this.#playing = { i, timer: setInterval(step, clamp((PLAY_TIME * stride) / (last || 1), 20, 700)) };
    this.#controls[i].showPlaying(true);
    this.#readout.setAttribute("aria-live", "off");
  }

  #pause() {
    cancelAnimationFrame(this.#gliding);
    if (!this.#playing) return;
    clearInterval(this.#playing.timer);
    this.#controls[this.#playing.i].showPlaying(false);
    this.#playing = null;
    this.#readout.removeAttribute("aria-live");
  }
}
