// Keeps the frames of one explorer, and asks a source for those that are wanted now or soon.
//
// A source is a function from a request to a promise of a reply:
//   request: {width, wanted: [positions, ...], budget, have: [background id, ...]}
//   reply:   {frames: [{asked, positions, options, background, svg, readout, failed}, ...], backgrounds, ms}
// It makes the wanted frames in order, and may stop once it has spent `budget` milliseconds.

const MOST_CHARACTERS = 16e6;
const MOST_AHEAD = 500;
const MOST_WORK_AHEAD = 5000; // milliseconds, each time that the hand takes a control
const SLOW_FRAME = 300; // a frame that takes longer would hold up the student, so none is made ahead

const keyOf = (width, positions) => `${width}:${positions}`;

export class Frames {
  #source;
  #onArrival;
  #frames = new Map(); // least recently used first
  #backgrounds = new Map();
  #width = 0;
  #now = null;
  #soon = [];
  #askedNow = null; // each of these two is the key of the first frame in a request that is under way
  #askedSoon = null;
  #frameTime = 10;
  #roundTrip = 0;
  #closed = false;

  constructor(source, onArrival) {
    this.#source = source;
    this.#onArrival = onArrival;
  }

  get(width, positions) {
    const key = keyOf(width, positions);
    const frame = this.#frames.get(key);
    if (frame) {
      this.#frames.delete(key);
      this.#frames.set(key, frame);
    }
    return frame;
  }

  // `soon` lists the positions that the hand may reach next, nearest first.
  want(width, now, soon) {
    this.#width = width;
    this.#now = now;
    this.#soon = soon;
    this.#ask();
  }

  async add(width, reply) {
    for (const [id, background] of Object.entries(reply.backgrounds)) {
      const image = Object.assign(new Image(), { src: background.url, alt: "", decoding: "sync", draggable: false });
      await image.decode().catch(() => {}); // so that showing it later takes no time
      if (!this.#backgrounds.has(id)) this.#backgrounds.set(id, { ...background, image });
    }
    const added = [];
    for (const sent of reply.frames) {
      const background = this.#backgrounds.get(sent.background);
      if (!background && !sent.failed) continue; // it was dropped meanwhile, so this frame will be asked for again
      const frame = { ...sent, background, size: JSON.stringify(sent).length };
      this.#frames.set(keyOf(width, frame.positions), frame);
      this.#frames.set(keyOf(width, frame.asked), frame);
      added.push(frame);
    }
    this.#forgetOldest();
    return added;
  }

  close() {
    this.#closed = true;
    this.#frames.clear();
    this.#backgrounds.clear();
  }

  get characters() {
    const frames = [...this.#frames.values()].reduce((sum, frame) => sum + frame.size, 0);
    return [...this.#backgrounds.values()].reduce((sum, background) => sum + background.url.length, frames);
  }

  #forgetOldest() {
    while (this.characters > MOST_CHARACTERS && this.#frames.size > 2) {
      const oldest = [...this.#frames.keys()].slice(0, Math.ceil(this.#frames.size / 4));
      oldest.forEach((key) => this.#frames.delete(key));
      const used = new Set([...this.#frames.values()].map((frame) => frame.background));
      for (const [id, background] of this.#backgrounds) {
        if (!used.has(background)) this.#backgrounds.delete(id);
      }
    }
  }

  #worthFetchingAhead() {
    if (this.#frameTime > SLOW_FRAME) return [];
    const roomFor = (MOST_CHARACTERS / 2 / (this.characters || 1)) * this.#frames.size;
    const count = Math.min(MOST_AHEAD, MOST_WORK_AHEAD / this.#frameTime, roomFor);
    return this.#soon.slice(0, count).filter((positions) => !this.#frames.has(keyOf(this.#width, positions)));
  }

  // At most two short requests are ever under way, so neither a move nor a cell waits behind a queue.
  #ask() {
    if (this.#closed || !this.#now) return;
    const key = keyOf(this.#width, this.#now);
    if (!this.#frames.has(key)) {
      if (this.#askedNow === null && this.#askedSoon !== key) this.#fetchNow(key);
    } else if (this.#askedNow === null && this.#askedSoon === null) {
      const wanted = this.#worthFetchingAhead().slice(0, 60);
      if (wanted.length) this.#fetchSoon(wanted);
    }
  }

  async #fetchNow(key) {
    this.#askedNow = key;
    await this.#fetch([this.#now], 0);
    this.#askedNow = null;
    this.#ask();
  }

  async #fetchSoon(wanted) {
    this.#askedSoon = keyOf(this.#width, wanted[0]);
    // On a slow network, longer requests waste less of the time on travelling.
    await this.#fetch(wanted, Math.min(120, Math.max(50, this.#roundTrip)));
    this.#askedSoon = null;
    this.#ask();
  }

  async #fetch(wanted, budget) {
    const width = this.#width;
    const start = performance.now();
    const reply = await this.#source({ width, wanted, budget, have: [...this.#backgrounds.keys()] });
    if (this.#closed) return;
    if (reply.frames.length) {
      this.#frameTime = (this.#frameTime + reply.ms / reply.frames.length) / 2;
      this.#roundTrip = performance.now() - start - reply.ms;
    }
    this.#onArrival(await this.add(width, reply), budget === 0 && width === this.#width);
  }
}
