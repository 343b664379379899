"""The poll that the room is being asked, and who may see what of it."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import segno
from platformdirs import user_data_path
from tornado import netutil

from . import phones
from .tallies import Json, Tallies

Tab = Callable[[Json], None]  # an open deck, as the function that tells it the counts

PORT = 8800
MOST_VOTERS = 2000  # in one round
TELLING_DELAY = 0.05  # seconds. The votes that come within it reach the slide in one message


def _own_address() -> str:
    """This computer's address on its network. Connecting a UDP socket chooses a route, and sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # an address that is reserved for examples
        except OSError:
            raise ValueError("This computer is on no network, so phones cannot reach it. Connect it first.") from None
        return probe.getsockname()[0]


class Room:
    """A poll's stage is "open", "closed", "bars" or "revealed"."""

    def __init__(self, ip: str | None, port: int | None, address: str | None, votes: Path | None) -> None:
        if address and not (urlsplit(address).scheme in ("http", "https") and urlsplit(address).hostname):
            raise ValueError(f"--room-address is {address!r}. Give a whole address, such as https://vote.example.edu.")
        port = PORT if port is None else port
        try:
            self._sockets = netutil.bind_sockets(port, ip or "0.0.0.0", backlog=MOST_VOTERS)
        except OSError as error:
            raise ValueError(f"Phones cannot be served on port {port}: {error.strerror}. See --room-port.") from None
        host, port = self._sockets[0].getsockname()[:2]
        if not address:
            host = _own_address() if host in ("0.0.0.0", "::") else host
            address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.address = address.rstrip("/") + "/"
        self.tallies = Tallies(votes or user_data_path("cvlab", appauthor=False, ensure_exists=True) / "votes.sqlite")
        self._tabs: dict[Tab, tuple[Json | None, str]] = {}  # where each open deck is. The last one leads
        self.has_presenter = False
        self._poll: Json | None = None
        self._stage = "closed"
        self._rounds: list[int] = []
        self._is_telling_soon = False

    def open(self) -> None:
        phones.serve(self, self._sockets)
        port = self._sockets[0].getsockname()[1]
        print(f"Phones vote at {self.address} (port {port} of this computer). The votes are in {self.tallies.path}")

    def invitation(self) -> Json:
        code = segno.make_qr(self.address).svg_data_uri(border=2, light="white", omitsize=True)
        return {"code": code, "address": self.address.removeprefix("http://").rstrip("/")}

    def show(self, tab: Tab, poll: Json | None, stage: str = "closed", action: str | None = None) -> None:
        """A deck is at this stage of this poll. The action "again" adds a round, and "clear" starts afresh."""
        if tab not in self._tabs and poll is None and self._tabs:  # merely opening another tab stops no vote
            self._tabs = {tab: (poll, stage)} | self._tabs
            return
        self._tabs.pop(tab, None)
        self._tabs[tab] = poll, stage
        self._follow(poll, stage, action)

    def leave(self, tab: Tab) -> None:
        """If no deck is left, as during a reload, the poll stays as it is."""
        self._tabs.pop(tab, None)
        if self._tabs:
            self._follow(*list(self._tabs.values())[-1])

    def _follow(self, poll: Json | None, stage: str, action: str | None = None) -> None:
        self.has_presenter = True
        self._poll = poll
        self._stage = stage
        if poll is None:
            return
        if action == "clear":
            self.tallies.clear(poll)
        rounds = self.tallies.rounds(poll)
        if not rounds or (action == "again" and self.tallies.voters(rounds[-1])):
            self.tallies.begin_round(poll)
        self._rounds = self.tallies.rounds(poll)
        # Once the answer is out, stepping back must not reopen the vote. A rehearsal with no votes leaves no trace.
        if stage == "revealed" and self.tallies.voters(self._rounds[-1]):
            self.tallies.make_final(self._rounds[-1])
        self._tell()

    @property
    def _is_open(self) -> bool:
        return self._poll is not None and self._stage == "open" and not self.tallies.is_final(self._rounds[-1])

    def view(self, voter: str) -> Json:
        """All that a phone is ever told."""
        if self._poll is None:
            return {"round": None}
        return {
            "round": self._rounds[-1],
            "number": len(self._rounds),
            "question": self._poll["question"],
            "options": [{"letter": option["letter"], "text": option["text"]} for option in self._poll["options"]],
            "isOpen": self._is_open,
            "choice": self.tallies.choice_of(self._rounds[-1], voter),
            "answer": self._poll["answer"] if self._stage == "revealed" else None,
        }

    def vote(self, voter: str, round_id: int, choice: int) -> str | None:
        """Returns the reason if the vote does not count."""
        if self._poll is None or not self._is_open or round_id != self._rounds[-1]:
            return "This vote has closed."
        if choice not in range(len(self._poll["options"])):
            return "There is no such option."
        if self.tallies.voters(round_id) >= MOST_VOTERS and self.tallies.choice_of(round_id, voter) is None:
            return f"This vote is full: it takes {MOST_VOTERS:,} voters."
        self.tallies.vote(round_id, voter, choice)
        if not self._is_telling_soon:
            self._is_telling_soon = True
            asyncio.get_running_loop().call_later(TELLING_DELAY, self._tell)
        return None

    def _tell(self) -> None:
        self._is_telling_soon = False
        if self._poll is not None:
            rounds = [self.tallies.counts(round_id, len(self._poll["options"])) for round_id in self._rounds]
            for tab in list(self._tabs):
                tab({"poll": self._poll, "rounds": rounds, "isOpen": self._is_open})
