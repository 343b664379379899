"""A presenter and phones, without a browser. Everything is on loopback."""

import json
import urllib.request
from contextlib import contextmanager
from http.cookiejar import CookieJar

import websocket

from . import browser

POLL = {
    "question": "=1+1, or λ?",
    "options": [{"letter": letter, "text": f"-{letter}", "feedback": "secret"} for letter in "ABC"],
    "answer": 1,
}


class Presenter:
    def __init__(self, url):
        self.url = url
        self.link = websocket.create_connection(url.replace("http", "ws") + "room", timeout=20)

    def show(self, stage, action=None):
        """Returns each round's counts."""
        self.link.send(json.dumps({"poll": POLL, "stage": stage, "action": action}))
        self.link.ping()
        while (frame := self.link.recv_data(control_frame=True))[0] != websocket.ABNF.OPCODE_PONG:
            latest = frame[1]
        return json.loads(latest)["rounds"]


class Phone:
    def __init__(self, url):
        self.url = url
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))
        self.page = self.ask("")[1]

    def ask(self, path, body=None):
        """Returns the status and the text."""
        try:
            response = self.opener.open(self.url + path, body)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read().decode()

    def view(self):
        return json.loads(self.ask("question")[1])

    def vote(self, choice, round_id=None):
        return self.ask("vote", json.dumps({"round": round_id or self.view()["round"], "choice": choice}).encode())[0]


@contextmanager
def room(votes, port=None):
    """Yields the presenter, and the address for phones."""
    port = port or browser.free_port()
    with browser.presenting("00", *browser.room_options(port, votes)) as url:
        yield Presenter(url), f"http://127.0.0.1:{port}/"
