// The reader's answers, kept in their browser alone. One key for each answer, so that two tabs lose nothing.
//
// Version 1: "cvlab:1:<the site's path>:<page>:<id>" holds {done, ...} as JSON.

import { inSite } from "./recorded.js";

const storageKey = (page, id) => `cvlab:1:${new URL(inSite("./")).pathname}:${page}:${id}`;

export function recall(page, id) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(page, id))) ?? {};
  } catch {
    return {};
  }
}

export function remember(page, id, changes) {
  try {
    localStorage.setItem(storageKey(page, id), JSON.stringify({ ...recall(page, id), ...changes }));
  } catch {
    // Storage is full or forbidden. The page still works until it is closed.
  }
}
