// The deck's end of the room's vote. decks/server.py is the other end.

import { button, element, setText } from "../../../live/player/dom.js";
import { inSite } from "./recorded.js";

// It keeps trying to connect, and then says again where the presenter is, so the command can be restarted.
export class RoomLink {
  #socket;
  #said = { poll: null };
  #listener = null;

  constructor() {
    this.#connect();
  }

  // `action` happens once: "again" for another round, or "clear" to start afresh.
  show(poll, stage, listener, action) {
    this.#said = { poll, stage };
    this.#listener = listener;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ ...this.#said, action }));
    else if (this.#socket.readyState === WebSocket.CLOSED) listener?.(null);
  }

  #connect() {
    this.#socket = new WebSocket(inSite("room").replace(/^http/, "ws"));
    this.#socket.onopen = () => this.#socket.send(JSON.stringify(this.#said));
    this.#socket.onmessage = ({ data }) => {
      const counts = JSON.parse(data);
      if (JSON.stringify(counts.poll) === JSON.stringify(this.#said.poll)) this.#listener(counts);
    };
    this.#socket.onclose = () => {
      this.#listener?.(null);
      setTimeout(() => this.#connect(), 500);
    };
  }
}

const total = (counts) => counts.reduce((sum, count) => sum + count, 0);

// What a poll's slide shows of the vote: the QR code, the count, and a bar in each option for each round.
export class VotePanel {
  #count = element("div", { class: "count", role: "status" });
  #bars;
  #again;
  node;

  constructor(invitation, optionButtons, reopen) {
    this.#bars = optionButtons.map((option) => option.appendChild(element("span", { class: "bars" })));
    this.#again = button("Vote again", () => reopen("again"));
    this.node = element(
      "aside",
      { class: "vote" },
      element("img", { src: invitation.code, alt: "A QR code of the address below" }),
      element("div", { class: "address" }, invitation.address),
      this.#count,
      element("div", { class: "buttons" }, this.#again, button("Clear", () => reopen("clear"))),
    );
  }

  show(stage, counts) {
    if (!counts) return setText(this.#count, "Not connected");
    const { rounds, isOpen } = counts;
    const votes = total(rounds.at(-1));
    const round = rounds.length > 1 ? `Round ${rounds.length}: ` : "";
    setText(this.#count, `${round}${votes} ${votes === 1 ? "vote" : "votes"}\n${isOpen ? "Open" : "Closed"}`);
    this.node.classList.toggle("closed", !isOpen);
    this.#again.disabled = isOpen;

    const compared = stage === "bars" || stage === "revealed" ? [...new Set([0, rounds.length - 1])] : [];
    this.#bars.forEach((bars, option) => {
      const rows = compared.map((number) => {
        const share = Math.round((100 * rounds[number][option]) / (total(rounds[number]) || 1));
        const label = rounds.length > 1 ? `${number ? "now" : "first"} ${share}%` : `${rounds[number][option]} (${share}%)`;
        return element("span", { class: "bar", style: `--share: ${share}%` }, label);
      });
      bars.replaceChildren(...rows);
    });
  }
}
