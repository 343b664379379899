// Brings a page to life. Without this script, it still has its prose, code and stills.

import { button, element } from "../../../live/player/dom.js";
import { PollPlayer } from "../../../live/player/poll.js";
import { Checker, setUpExercise } from "./exercises.js";
import { recall, remember } from "./memory.js";
import { bringToLife } from "./recorded.js";
import { veil } from "./veils.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const { page } = document.querySelector("main").dataset;

function setUpPoll(box) {
  const kept = recall(page, box.id);
  const lift = kept.isOpen ? () => {} : veil(box, () => remember(page, box.id, { isOpen: true }));
  const player = new PollPlayer(JSON.parse(box.dataset.poll), {
    changed(state) {
      remember(page, box.id, { state, isOpen: true, done: state.first !== null });
      lift();
    },
  });
  player.show(kept.state ?? {});
  box.replaceChildren(player.node);
}

// The first explorer loads at once, and each later one as it comes near.
function setUpExplorers() {
  const [first, ...later] = all("[data-explorer]");
  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearing.unobserve(target);
        bringToLife(target);
      }
    },
    { rootMargin: "900px 0px" },
  );
  if (first) bringToLife(first);
  later.forEach((figure) => nearing.observe(figure));
}

function addCopyButton(code) {
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected"; // a page that is served without HTTPS may not write to the clipboard
    }
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  const holder = element("div", { class: "copyable" });
  code.replaceWith(holder);
  holder.append(code, copy);
}

function showProgress(note) {
  const { page, ids } = JSON.parse(note.dataset.progress);
  const done = ids.filter((id) => recall(page, id).done).length;
  note.textContent = done ? `${done} of ${ids.length} polls and exercises done` : "";
}

function offerEmbedding(box) {
  if (window.top !== window) return;
  // The panels stack on a narrow screen, so there the frame is taller.
  const [wide, narrow] = box.dataset.heights.split(" ");
  const style = `width: 100%; border: 0; height: clamp(${wide}px, (800px - 100vw) * 999, ${narrow}px)`;
  const frame = element("iframe", { src: location.href, title: document.title, style });
  box.append(element("pre", { class: "code", tabindex: 0 }, frame.outerHTML));
  box.hidden = false;
}

function setUpPrinting() {
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = all("main details:not(.folded):not([open])");
    opened.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => opened.forEach((details) => (details.open = false)));
}

setUpExplorers();
all("#embedding").forEach(offerEmbedding);
all("pre.code").forEach(addCopyButton);
all(".poll").forEach(setUpPoll);
addEventListener("pageshow", () => all("[data-progress]").forEach(showProgress));
if (page !== undefined) {
  const checker = new Checker(JSON.parse(document.getElementById("python").textContent));
  all(".exercise").forEach((box) => setUpExercise(box, page, checker));
}
all(".contents details").forEach((contents) => (contents.open = matchMedia("(min-width: 1240px)").matches));
setUpPrinting();
