// A student's phone. It asks for the question every so often, so it rejoins by itself after a sleep or a restart.

const EVERY = 2000;
const heading = document.querySelector("h1");
const options = document.getElementById("options");
const status = document.querySelector("[role=status]");
const base = location.pathname.replace(/\/?$/, "/"); // a proxy may serve this page under a path

let shown = {};
let unsent = null; // a vote is sent again until it is answered
let refusal = null;
let isBusy = false;
let timer;

function say(text) {
  if (status.textContent !== text) status.textContent = text;
}

function optionButton({ letter, text }, choice) {
  const button = document.createElement("button");
  button.append(Object.assign(document.createElement("b"), { textContent: letter }), " ", text);
  button.addEventListener("click", () => {
    unsent = { round: shown.round, choice };
    refusal = null;
    say("Sending…");
    exchange();
  });
  return button;
}

function show(view) {
  if (view.round !== shown.round) {
    heading.textContent = view.question ?? "Waiting for a question";
    options.replaceChildren(...(view.options ?? []).map(optionButton));
    refusal = null;
  }
  shown = view;
  [...options.children].forEach((button, i) => {
    button.disabled = !view.isOpen;
    button.setAttribute("aria-pressed", i === view.choice);
    button.classList.toggle("right", i === view.answer);
  });
  if (view.round === null) return say("Keep this page open. Your votes are anonymous.");
  const round = view.number > 1 ? `Round ${view.number}. ` : "";
  const mine = view.choice === null ? "" : `You voted ${view.options[view.choice].letter}. `;
  if (view.answer !== null) say(`${round}${mine}The answer is ${view.options[view.answer].letter}.`);
  else if (!view.isOpen) say(`${round}${mine}The vote has closed.`);
  else say(refusal ?? `${round}${mine}${mine ? "You can change it until the vote closes." : "Press your answer."}`);
}

async function exchange() {
  if (isBusy) return;
  isBusy = true;
  clearTimeout(timer);
  const vote = unsent;
  let wait = EVERY;
  try {
    const request = vote ? { method: "POST", body: JSON.stringify(vote) } : {};
    const response = await fetch(base + (vote ? "vote" : "question"), { ...request, signal: AbortSignal.timeout(8000) });
    const reply = await response.json();
    if ([429, 503].includes(response.status)) throw new Error(reply.refused);
    if (unsent === vote) unsent = null;
    if (reply.refused) refusal = reply.refused;
    else if (!unsent) show(reply);
    if (reply.refused || unsent) wait = 0;
  } catch {
    say(unsent ? "Your vote has not gone yet. Trying again…" : "No connection. Trying again…");
  }
  isBusy = false;
  timer = setTimeout(exchange, wait);
}

document.addEventListener("visibilitychange", exchange);
exchange();
