// An exercise: the reader types Python, and a worker checks it with the code that the notebook uses.

import { button, element } from "../../../live/player/dom.js";
import { recall, remember } from "./memory.js";
import { inSite } from "./recorded.js";

const INDENT = "    ";

// One worker serves the page, one answer at a time. It starts at the first check.
export class Checker {
  #python;
  #worker = null;
  #finish = null;

  constructor(python) {
    this.#python = python;
  }

  get isAvailable() {
    return Boolean(this.#python.runtime);
  }

  check({ earlier, check }, typed, tell) {
    this.stop();
    tell(this.#worker ? "Checking…" : "Loading Python, which takes a moment the first time…");
    this.#worker ??= new Worker(inSite(this.#python.worker), { type: "module" });
    const runtime = Object.entries(this.#python.runtime).map(([name, file]) => [name, inSite(file)]);
    const request = { earlier: this.#python.cells.slice(0, earlier), typed, check };
    return new Promise((resolve) => {
      this.#finish = (verdict) => {
        this.#finish = null;
        resolve(verdict);
      };
      const fail = (reason) => this.stop(`Python could not run here (${reason}). Check your connection, and try again.`);
      this.#worker.onerror = () => fail("its script did not load");
      this.#worker.onmessage = ({ data }) => {
        if (data.failure) fail(data.failure);
        else if (data.verdict) this.#finish(data.verdict);
        else tell("Checking…");
      };
      this.#worker.postMessage({ runtime: Object.fromEntries(runtime), request });
    });
  }

  stop(message = "Stopped. If it ran on and on, look for a loop that never ends.") {
    if (!this.#finish) return;
    this.#worker.terminate();
    this.#worker = null;
    this.#finish({ right: null, message, printed: "" });
  }
}

// Enter keeps the indentation, and Tab adds to it. So that the keyboard is not trapped, Tab leaves after Escape,
// and also before anything has been typed or clicked.
function helpWithIndenting(editor, submit) {
  let tabLeaves = true;
  const insert = (event, text) => {
    event.preventDefault();
    document.execCommand("insertText", false, text); // unlike setRangeText, this can be undone
  };
  editor.addEventListener("blur", () => (tabLeaves = true));
  editor.addEventListener("click", () => (tabLeaves = false));
  editor.addEventListener("input", () => (tabLeaves = false));
  editor.addEventListener("keydown", (event) => {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
    if (event.key === "Escape") {
      tabLeaves = true;
    } else if (event.key === "Tab" && !event.shiftKey && !tabLeaves) {
      editor.setSelectionRange(editor.selectionStart, editor.selectionStart);
      insert(event, INDENT);
    } else if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      submit();
    } else if (event.key === "Enter") {
      insert(event, `\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
    }
  });
}

export function setUpExercise(box, page, checker) {
  const editor = box.querySelector("textarea");
  const status = element("div", { class: "verdict", role: "status" });
  const stop = button("Stop", () => checker.stop(), { hidden: "" });
  const check = button("Check", submit, { class: "primary" });
  const again = button("Start again", () => {
    editor.select();
    editor.focus();
    document.execCommand("insertText", false, editor.defaultValue);
  });

  function show({ right = null, message = "", printed = "" }) {
    status.dataset.right = right;
    status.replaceChildren(printed && element("pre", {}, printed), message);
  }

  async function submit() {
    if (!checker.isAvailable || !stop.hidden) return;
    const typed = editor.value;
    stop.hidden = false;
    const verdict = await checker.check(JSON.parse(box.dataset.exercise), typed, (message) => show({ message }));
    if (document.activeElement === stop) check.focus();
    stop.hidden = true;
    show(verdict);
    if (editor.value === typed) remember(page, box.id, { verdict, done: verdict.right === true });
  }

  const fit = () => (editor.rows = editor.value.split("\n").length + 1);
  const kept = recall(page, box.id);
  editor.value = kept.typed ?? editor.value;
  editor.addEventListener("input", () => {
    fit();
    if (stop.hidden) show({}); // the verdict was about other code
    remember(page, box.id, { typed: editor.value, verdict: null });
  });
  fit();
  helpWithIndenting(editor, submit);
  const keys = element("small", {}, "Shift + Enter checks. Tab indents; Escape and then Tab moves on.");
  const unavailable = element("small", {}, "This site cannot check answers. Use the solution below, or the notebook.");
  const actions = checker.isAvailable ? [check, stop, again, keys] : [again, unavailable];
  box.append(element("div", { class: "actions" }, ...actions), status);
  show(kept.verdict ?? {});
}
