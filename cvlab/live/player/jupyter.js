// Connects the players to a kernel, through an anywidget model. No other file here knows about Jupyter.

import { uniqueName } from "./dom.js";
import { ExplorerPlayer } from "./explorer.js";
import { PollPlayer } from "./poll.js";

const STALLED = "Waiting for the kernel. If it has stopped or restarted, run the cells again.";

// A request is sent again until it is answered, since a connection that drops may lose it.
function kernelSource(model, signal) {
  const waiting = new Map();
  const receive = (reply) => waiting.get(reply.id)?.(reply);
  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => model.off("msg:custom", receive));
  return (request) =>
    new Promise((resolve) => {
      const id = uniqueName();
      let timer;
      const send = (patience) => {
        if (signal.aborted) return;
        timer = setTimeout(() => send(Math.min(2 * patience, 30_000)), patience);
        model.send({ ...request, id });
      };
      waiting.set(id, (reply) => {
        clearTimeout(timer);
        if (reply.busy) {
          timer = setTimeout(() => send(5000), 250);
        } else {
          waiting.delete(id);
          resolve(reply);
        }
      });
      send(5000);
    });
}

function save(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

// Shift+Enter scrolls to the top of the next cell, which is past the output that has just been made. So come back.
function comeIntoView(node) {
  const cell = node.closest(".jp-Cell");
  const next = cell?.nextElementSibling;
  if (!next?.classList.contains("jp-mod-active")) return;
  const scroller = cell.closest(".jp-WindowedPanel-outer");
  if (!scroller) return;
  const view = scroller.getBoundingClientRect();
  const { top, bottom } = node.getBoundingClientRect();
  // Show the next cell down to its end if there is room, but no further: what follows may give the answer.
  const end = Math.max(bottom, next.getBoundingClientRect().bottom);
  scroller.scrollTop += Math.min(end - view.bottom, top - view.top);
}

function onceLaidOut(action) {
  requestAnimationFrame(() => requestAnimationFrame(action));
}

async function renderExplorer(model, el) {
  const closing = new AbortController();
  let saveTimer;
  const player = new ExplorerPlayer(model.get("spec"), {
    source: kernelSource(model, closing.signal),
    stalled: STALLED,
    moved(positions) {
      // The kernel needs these only for a reload, so it hears once the hand has stopped.
      clearTimeout(saveTimer);
      saveTimer = setTimeout(() => save(model, "positions", positions), 400);
    },
  });
  model.on("change:shown", () => {
    clearTimeout(saveTimer);
    player.goTo(model.get("shown").frames[0].positions, model.get("shown"));
  });
  await player.goTo(model.get("positions"), model.get("shown"));
  el.append(player.node);
  onceLaidOut(() => comeIntoView(player.node));
  return () => {
    clearTimeout(saveTimer);
    closing.abort();
    player.close();
  };
}

function renderPoll(model, el) {
  const player = new PollPlayer(model.get("spec"), { changed: (state) => save(model, "state", state) });
  model.on("change:state", () => player.show(model.get("state")));
  player.show(model.get("state"));
  el.append(player.node);
  onceLaidOut(() => comeIntoView(player.node));
}

export default {
  render: ({ model, el }) => (model.get("kind") === "poll" ? renderPoll(model, el) : renderExplorer(model, el)),
};
