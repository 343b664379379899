"""All that the network can reach: the voting page, the present question, and the casting of a vote."""

import json
import re
import secrets
import socket
from collections import Counter
from time import monotonic
from typing import Any, Protocol

from tornado import httpserver, web

from ..web import assets

LARGEST_BODY = 1000  # bytes
LARGEST_HEADERS = 16_000
WINDOW = 5  # seconds, within which the next two limits hold
MOST_FROM_AN_ADDRESS = 15_000  # requests. A phone makes about three, and a whole class may share one address
MOST_FROM_A_BROWSER = 50
COOKIE = "cvlab-voter"


class Ballot(Protocol):
    has_presenter: bool

    def view(self, voter: str) -> dict[str, Any]: ...

    def vote(self, voter: str, round_id: int, choice: int) -> str | None: ...


class _Rates:
    def __init__(self) -> None:
        self._window = 0
        self._counts: Counter[str] = Counter()

    def exceeds(self, who: str, most: int) -> bool:
        window = int(monotonic() / WINDOW)
        if window != self._window:
            self._window = window
            self._counts.clear()
        self._counts[who] += 1
        return self._counts[who] > most


class _Public(web.RequestHandler):
    def initialize(self, room: Ballot, rates: _Rates, page: str) -> None:
        self.room = room
        self.rates = rates
        self.page = page

    def prepare(self) -> None:
        self.set_header("Cache-Control", "no-store")
        cookie = self.get_cookie(COOKIE, "")
        self.voter = cookie if re.fullmatch("[0-9a-f]{32}", cookie) else ""
        # A browser that is over its own limit does not use up the limit of the class's address.
        is_too_fast = bool(self.voter) and self.rates.exceeds(self.voter, MOST_FROM_A_BROWSER)
        if is_too_fast or self.rates.exceeds(str(self.request.remote_ip), MOST_FROM_AN_ADDRESS):
            self.refuse(429, "Too many requests. Wait a few seconds.")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.finish({"refused": reason})


class _Page(_Public):
    def get(self) -> None:
        self.set_cookie(COOKIE, self.voter or secrets.token_hex(16), expires_days=1, httponly=True, samesite="Lax")
        self.write(self.page)


class _Question(_Public):
    def get(self) -> None:
        self.write(self.room.view(self.voter))


class _Vote(_Public):
    def post(self) -> None:
        try:
            vote = json.loads(self.request.body)
            numbers = [vote["round"], vote["choice"]]
        except ValueError, KeyError, TypeError, RecursionError:
            numbers = [None]
        if any(type(number) is not int for number in numbers):
            self.refuse(400, "That is not a vote.")
        elif not self.voter:
            self.refuse(403, "Voting needs a cookie, so that each browser counts once. Allow it, and reload.")
        elif not self.room.has_presenter:
            self.refuse(503, "The slides have not connected yet.")  # as after a restart, so the phone tries again
        elif reason := self.room.vote(self.voter, *numbers):
            self.refuse(409, reason)
        else:
            self.write(self.room.view(self.voter))


def serve(room: Ballot, sockets: list[socket.socket]) -> None:
    page = assets.templates.get_template("vote.html").render(static=assets.static)
    shared = {"room": room, "rates": _Rates(), "page": page}
    routes: Any = [("/", _Page, shared), ("/question", _Question, shared), ("/vote", _Vote, shared)]
    server = httpserver.HTTPServer(
        web.Application(routes, log_function=lambda _: None),  # votes are anonymous, so nothing is logged
        no_keep_alive=True,  # a laptop may allow fewer open files than there are phones
        max_body_size=LARGEST_BODY,
        max_header_size=LARGEST_HEADERS,
        idle_connection_timeout=10,
        body_timeout=10,
    )
    server.add_sockets(sockets)
