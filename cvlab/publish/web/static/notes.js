// The speaker's notes, for a second screen. The deck and this window tell each other what has happened.

import { button, element, setText } from "../../../live/player/dom.js";

const minutesOf = (slides) => Math.round(10 * slides.reduce((sum, slide) => sum + slide.minutes, 0)) / 10;

// Returns a function that shows the notes for a slide's number and step.
export function notesView(slides) {
  const clock = element("b");
  const plan = element("p");
  const title = element("h1");
  const notes = element("div");
  const next = element("p", { class: "next" });
  let began = Date.now();
  const tick = () => setText(clock, `${Math.floor((Date.now() - began) / 60_000)} min gone`);
  const restart = button("Restart the clock", () => (began = Date.now()));
  tick();
  setInterval(tick, 500);
  document.body.append(element("div", { class: "notes" }, element("p", {}, clock, " ", restart), plan, title, notes, next));

  return (index, step) => {
    const slide = slides[index];
    const planned = `planned for ${slide.minutes} min, from minute ${minutesOf(slides.slice(0, index))} of ${minutesOf(slides)}`;
    setText(plan, `Slide ${index + 1} of ${slides.length}${minutesOf(slides) ? `, ${planned}` : ""}`);
    title.replaceChildren(...slide.title.cloneNode(true).childNodes);
    notes.replaceChildren(slide.node.querySelector("template").content.cloneNode(true));
    notes.querySelectorAll(".moves li")[step - slide.revealStep - 1]?.classList.add("now");
    const coming = step < slide.lastStep ? slide.stepName(step + 1) : (slides[index + 1]?.title.textContent ?? "the end");
    setText(next, `Next: ${coming}`);
  };
}
