// Hide what follows a poll until the reader has answered it, or chosen not to.

import { button, element } from "../../../live/player/dom.js";

// The explanation runs to the end of the first section that shows a result, or to the next poll or exercise.
function explanationOf(poll) {
  const parts = [];
  let hasShownResult = false;
  for (let part = poll.nextElementSibling; part; part = part.nextElementSibling) {
    const isHeading = part.matches("h1, h2");
    const isClosing = isHeading && /^(Exercises|Recap)/.test(part.textContent);
    if (part.matches(".poll, .exercise") || isClosing || (isHeading && hasShownResult)) break;
    hasShownResult ||= part.matches("figure");
    parts.push(part);
  }
  return parts;
}

// Returns a function that lifts the veil.
export function veil(poll, skipped) {
  const parts = explanationOf(poll);
  if (!parts.length) return () => {};
  const hidden = element("div", { class: "veiled", inert: "" }, ...parts);
  const lift = () => cover.isConnected && cover.replaceWith(...parts);
  const skip = () => {
    lift();
    skipped();
    parts[0].tabIndex = -1;
    parts[0].focus({ preventScroll: true });
  };
  const notice = element("p", {}, "Answer the question above to read on. ", button("Skip", skip));
  const cover = element("div", { class: "veil" }, hidden, notice);
  poll.after(cover);

  // A link may lead to a heading under the veil.
  const followLink = () => {
    const target = hidden.querySelector(":target");
    if (!target) return;
    lift();
    target.scrollIntoView();
  };
  addEventListener("hashchange", followLink);
  followLink();
  return lift;
}
