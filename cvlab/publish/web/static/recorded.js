// A source of frames (see frames.js) that reads the files which recording.py wrote.
//
// index: {frames: [[positions, options, background, chunk], ...], options, backgrounds, chunks: [file, ...]}
// chunk: {frames: {positions: [readout, [piece, ...], failed]}, pieces: [a part of an SVG, ...]}

import { ExplorerPlayer } from "../../../live/player/explorer.js";

const MOST_CHUNKS = 12; // kept in memory, for one explorer

export const inSite = (name) => new URL(name, new URL(document.documentElement.dataset.root, location.href)).href;

const inMemory = new Map();

// It is asked for until it comes, since a phone's network may drop for a while.
async function download(name) {
  for (let patience = 500; ; patience = Math.min(2 * patience, 8000)) {
    try {
      const response = await fetch(inSite(name));
      if (response.ok) return await response.blob();
    } catch {
      // Try again below.
    }
    await new Promise((resolve) => setTimeout(resolve, patience));
  }
}

// After this, these files need no network.
export function keepInMemory(names) {
  names.forEach((name) => inMemory.set(name, download(name)));
  return Promise.all(inMemory.values());
}

const stored = (file) => inMemory.get(`frames/${file}`) ?? download(`frames/${file}`);

async function unpacked(file) {
  const blob = await stored(file);
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function readIndex(file) {
  const index = await unpacked(file);
  index.entries = new Map();
  index.lastPositions = new Map(); // of each control, given those before it
  for (const entry of index.frames) {
    const [positions] = entry;
    index.entries.set(`${positions}`, entry);
    positions.forEach((position, i) => index.lastPositions.set(`${positions.slice(0, i)}`, position));
  }
  return index;
}

function recordedSource(indexFiles) {
  const indexes = {};
  const chunks = new Map();

  function chunk(file) {
    if (!chunks.has(file)) chunks.set(file, unpacked(file));
    if (chunks.size > MOST_CHUNKS) chunks.delete(chunks.keys().next().value);
    return chunks.get(file);
  }

  return async ({ width, wanted, have }) => {
    const index = await (indexes[width] ??= readIndex(indexFiles[width]));
    const reply = { frames: [], backgrounds: {}, ms: 0 };
    for (const asked of wanted) {
      const positions = [];
      for (const position of asked) positions.push(Math.min(position, index.lastPositions.get(`${positions}`)));
      const [, options, background, number] = index.entries.get(`${positions}`);
      const file = index.chunks[number];
      const isNewBackground = background && !have.includes(background) && !(background in reply.backgrounds);
      if (reply.frames.length && (isNewBackground || !chunks.has(file))) break; // send what is here without waiting
      const { frames, pieces } = await chunk(file);
      const [readout, numbers, failed] = frames[positions];
      const svg = numbers.map((piece) => pieces[piece]).join("");
      reply.frames.push({ asked, positions, options: index.options[options], background, svg, readout, failed });
      if (isNewBackground) {
        const described = index.backgrounds[background];
        described.local ??= URL.createObjectURL(await stored(described.url));
        reply.backgrounds[background] = { ...described, url: described.local };
      }
    }
    return reply;
  };
}

// Put a player in place of the figure's still, once its first frame is there.
// A host may fix the width in which frames are drawn, and the positions at which the controls start.
export async function bringToLife(figure, { start, width, moved = () => {} } = {}) {
  const { spec, indexes } = JSON.parse(figure.dataset.explorer);
  const source = recordedSource(indexes);
  const widths = width ? [width] : spec.widths;
  const player = new ExplorerPlayer({ ...spec, widths }, { source, moved, stalled: "Waiting for the network." });
  const positions = start ?? spec.controls.map((control) => control.start);
  const first = player.widthFor(figure.clientWidth);
  await player.goTo(positions, await source({ width: first, wanted: [positions], have: [] }), first);
  figure.replaceChildren(player.node);
  return player;
}
