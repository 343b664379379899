// A predict-first question. Nothing is given away until an option is pressed.
//
// spec:  {question, options: [{letter, text, feedback}, ...], answer: the right option's place}
// state: {first, last, revealed}, where first and last are the places of the first and the latest option pressed
// host:  {changed(state)}

import { button, element, keepKeys } from "./dom.js";

const UNANSWERED = { first: null, last: null, revealed: false };

export class PollPlayer {
  #spec;
  #host;
  #state;
  #options;
  #feedback = element("div", { class: "cvlab-feedback", role: "status" });
  #reveal = button("Show the answer", () => this.#change({ last: null, revealed: true }), { class: "cvlab-reveal" });
  #again = button("Ask again", () => this.#askAgain(), { class: "cvlab-again" });

  constructor(spec, host) {
    this.#spec = spec;
    this.#host = host;
    this.#options = spec.options.map(({ letter, text }, i) => {
      const option = button(element("b", {}, letter), () => this.#choose(i));
      option.append(" ", element("span", {}, text), element("span", { class: "cvlab-mark" }));
      return option;
    });
    const isLong = spec.options.some(({ text }) => text.length > 24);
    this.node = element(
      "div",
      { class: "cvlab cvlab-poll", role: "group", "aria-label": spec.question },
      element("div", { class: "cvlab-question" }, spec.question),
      element("div", { class: `cvlab-options ${isLong ? "cvlab-stacked" : ""}` }, ...this.#options),
      this.#feedback,
      element("div", { class: "cvlab-actions" }, this.#reveal, this.#again),
    );
    keepKeys(this.node);
  }

  show(state) {
    this.#state = { ...UNANSWERED, ...state };
    const { first, last, revealed } = this.#state;
    const { options, answer } = this.#spec;
    this.#options.forEach((option, i) => {
      const isMarkedRight = revealed && i === answer;
      option.setAttribute("aria-pressed", i === first);
      option.classList.toggle("cvlab-right", isMarkedRight);
      const marks = [i === first ? "your answer" : "", isMarkedRight ? "✓ right" : ""];
      option.lastChild.textContent = marks.filter(Boolean).join(", ");
    });

    const told = last ?? (revealed ? answer : null);
    let text = "Commit to an answer: press one.";
    if (told !== null) {
      const verdict = told === answer ? "✓ Yes:" : "✗ No:";
      const { letter, feedback } = options[told];
      text = `${last === null ? "The answer:" : verdict} ${letter}. ${options[told].text}\n${feedback}`;
    }
    this.#feedback.textContent = text;
    this.#feedback.classList.toggle("cvlab-right", told === answer);
    this.#feedback.classList.toggle("cvlab-wrong", told !== null && told !== answer);
    this.#again.hidden = told === null;
  }

  #choose(i) {
    const { first, revealed } = this.#state;
    this.#change({ first: revealed ? first : (first ?? i), last: i, revealed: revealed || i === this.#spec.answer });
  }

  #askAgain() {
    this.#change(UNANSWERED);
    this.#options[0].focus({ preventScroll: true });
  }

  #change(changes) {
    this.show({ ...this.#state, ...changes });
    this.#host.changed(this.#state);
  }
}
