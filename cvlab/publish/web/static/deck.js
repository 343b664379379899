// A deck: as slides, as the speaker's notes (?notes), or as a handout (?handout, or ?handout=answers).

import { button } from "../../../live/player/dom.js";
import { notesView } from "./notes.js";
import { keepInMemory } from "./recorded.js";
import { RoomLink } from "./room.js";
import { Slide } from "./slide.js";

const PAGE_KEYS = { PageDown: "next", PageUp: "previous" };
const OTHER_KEYS = {
  ...{ ArrowRight: "next", ArrowDown: "next", " ": "next", ArrowLeft: "previous", ArrowUp: "previous" },
  ...{ Home: "first", End: "last", b: "blank", ".": "blank", f: "fullScreen", n: "notes" },
};

const { room: invitation, files } = JSON.parse(document.getElementById("deck").textContent);
const query = new URLSearchParams(location.search);
const view = ["notes", "handout"].find((name) => query.has(name)) ?? "slides";
document.body.dataset.view = view;

const channel = new BroadcastChannel(`cvlab ${location.pathname}`);
const room = invitation && view !== "handout" ? { invitation, link: view === "slides" ? new RoomLink() : null } : null;
const slides = [...document.querySelectorAll(".slide")].map(
  (node, i) => new Slide(node, room, (step, action) => goTo(i, step, { action })),
);
let index = 0;
let addressTimer;

function goTo(wanted, step, options) {
  slides[index].node.classList.remove("current");
  index = Math.min(slides.length - 1, Math.max(0, wanted));
  const slide = slides[index];
  slide.node.classList.add("current");
  slide.show(Math.min(step ?? slide.step, slide.lastStep), options);
  document.body.classList.remove("blank");
  channel.postMessage({ index, step: slide.step });
  const address = `#${index + 1}${slide.step ? `.${slide.step}` : ""}`;
  clearTimeout(addressTimer);
  try {
    history.replaceState(null, "", address);
  } catch {
    addressTimer = setTimeout(() => history.replaceState(null, "", address), 5000); // browsers ration these
  }
}

const actions = {
  // Once the hand has moved the explorer, the demo has been given, and its moves are passed over.
  next() {
    const { step, lastStep, revealStep, isHandMoved } = slides[index];
    if (step < (isHandMoved ? revealStep : lastStep)) goTo(index, step + 1, { glide: true });
    else if (index < slides.length - 1) goTo(index + 1, 0);
  },
  previous() {
    const { step, isHandMoved } = slides[index];
    if (step > 0 && !isHandMoved) goTo(index, step - 1, { glide: true });
    else goTo(index - 1);
  },
  first: () => goTo(0, 0),
  last: () => goTo(slides.length - 1, 0),
  blank: () => document.body.classList.toggle("blank"),
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen()),
  notes: () => open("?notes", "cvlab-notes", "popup,width=800,height=600"),
  tell: () => channel.postMessage({ index, step: slides[index].step }),
};

// A clicker sends Page Down or an arrow, and must work whatever the mouse last touched.
// Only a control that was reached with Tab keeps the arrows and the space bar for itself.
function listenToKeys(act) {
  let hasTabbed = false;
  addEventListener("pointerdown", () => (hasTabbed = false), true);
  const onKey = (event) => {
    hasTabbed = event.key === "Tab" || (hasTabbed && event.key !== "Escape" && !(event.key in PAGE_KEYS));
    const action = PAGE_KEYS[event.key] ?? (hasTabbed ? null : OTHER_KEYS[event.key]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    act(action);
  };
  addEventListener("keydown", onKey, true);
}

async function showSlides() {
  const scale = () => {
    const { clientWidth, clientHeight } = document.documentElement;
    document.body.style.setProperty("--scale", Math.min(clientWidth / 1280, clientHeight / 720));
  };
  const followAddress = () => {
    const [number, step] = location.hash.slice(1).split(".").map((part) => Math.max(0, parseInt(part) || 0));
    goTo(number - 1, step ?? 0);
  };
  scale();
  followAddress();
  addEventListener("resize", scale);
  addEventListener("hashchange", followAddress);
  listenToKeys((action) => actions[action]());
  channel.onmessage = ({ data }) => data.action && actions[data.action]();
  const tools = document.querySelector(".tools");
  tools.prepend(button("Previous", actions.previous), button("Next", actions.next), button("Full screen (F)", actions.fullScreen));
  tools.querySelector("a").addEventListener("click", (event) => {
    event.preventDefault();
    actions.notes();
  });
  const first = slides[index];
  await first.load();
  await Promise.all([keepInMemory(files), ...slides.filter((slide) => slide !== first).map((slide) => slide.load())]);
}

function showNotes() {
  const show = notesView(slides);
  show(0, 0);
  channel.onmessage = ({ data }) => "index" in data && show(data.index, data.step);
  channel.postMessage({ action: "tell" });
  listenToKeys((action) => channel.postMessage({ action }));
}

async function showHandout() {
  // A demo is printed as its last move leaves it.
  const hasAnswers = query.get("handout") === "answers";
  slides.forEach((slide) => slide.show(hasAnswers || !slide.revealStep ? slide.lastStep : 0));
  await Promise.all(slides.map((slide) => slide.load()));
  document.querySelector(".tools").replaceChildren(button("Print, or save as PDF", () => print()));
}

await { slides: showSlides, notes: showNotes, handout: showHandout }[view]();
document.body.dataset.ready = "";
