"""Serve the decks to the presenter's own browser, on loopback."""

import asyncio
import json
import mimetypes
import socket
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tornado import httpserver, netutil, web, websocket

from .. import course
from ..room.room import Room
from ..web import assets
from . import finding
from .deck import assemble

PORT = 8866


class Shelf:
    """The decks on offer, by name. Each is put together whenever it is opened, so a saved edit shows."""

    def __init__(self, decks: dict[str, list[Path]], room: Room | None) -> None:
        self.decks = decks
        self.room = room
        self.contents: dict[str, bytes] = {}
        self.worker = ThreadPoolExecutor(1)  # a notebook may have to run, and votes must not wait for it

    def page(self, name: str) -> bytes:
        deck = assemble(self.decks[name])
        self.contents |= {address: file.read_bytes() for address, file in deck.files().items()}
        addresses = assets.add_for(self.contents, "deck", deck.texts())
        return deck.page(addresses, self.room.invitation() if self.room else None)


class _Private(web.RequestHandler):
    """Refuses what has come through a tunnel that was pointed at the wrong port, or from a page of another site."""

    def initialize(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def prepare(self) -> None:
        is_forwarded = any(name in self.request.headers for name in ("Forwarded", "X-Forwarded-For"))
        if is_forwarded or self.request.host_name not in ("127.0.0.1", "localhost"):
            raise web.HTTPError(403)
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")


class _Menu(_Private):
    def get(self) -> None:
        if len(self.shelf.decks) == 1:
            self.redirect(f"slides/{quote(next(iter(self.shelf.decks)))}.html")
            return
        decks = [(name, finding.title(paths[0])) for name, paths in self.shelf.decks.items()]
        addresses = assets.add_for(self.shelf.contents, "site", [])
        self.write(assets.templates.get_template("menu.html").render(decks=decks, assets=addresses, root=""))


class _Deck(_Private):
    async def get(self, name: str) -> None:
        if name not in self.shelf.decks:
            raise web.HTTPError(404)
        try:
            self.write(await asyncio.wrap_future(self.shelf.worker.submit(self.shelf.page, name)))
        except (ValueError, OSError) as error:
            self.set_status(500)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(f"This deck cannot be shown. Correct this, and reload the page.\n\n{error}")


class _File(_Private):
    def get(self, address: str) -> None:
        if address not in self.shelf.contents:
            raise web.HTTPError(404)
        kind = "text/javascript" if address.endswith(".js") else mimetypes.guess_type(address)[0]
        self.set_header("Content-Type", kind or "application/octet-stream")
        self.write(self.shelf.contents[address])


class _Tallies(_Private):
    def get(self) -> None:
        assert self.shelf.room
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.write(self.shelf.room.tallies.as_csv())


class _Control(_Private, websocket.WebSocketHandler):
    """The deck says which poll is showing and at what stage, and hears the counts. `room.js` is the other end."""

    @property
    def room(self) -> Room:
        assert self.shelf.room
        return self.shelf.room

    def open(self, *_: Any, **__: Any) -> None:
        self.set_nodelay(True)

    def _tell(self, counts: dict[str, Any]) -> None:
        with suppress(websocket.WebSocketClosedError):
            self.write_message(counts)

    def on_message(self, message: str | bytes) -> None:
        self.room.show(self._tell, **json.loads(message))

    def on_close(self) -> None:
        self.room.leave(self._tell)


def _listening(port: int | None) -> list[socket.socket]:
    """The given port or, if none is given, the first free one from the usual."""
    for candidate in range(PORT, PORT + 20) if port is None else [port]:
        with suppress(OSError):
            return netutil.bind_sockets(candidate, "127.0.0.1")
    raise ValueError(f"Port {port or PORT} is in use, or is not open to you. Choose another with --port.")


async def _serve(shelf: Shelf, sockets: list[socket.socket], open_browser: bool) -> None:
    routes = {r"/": _Menu, r"/slides/(.+)\.html": _Deck, r"/((?:assets|frames)/.+)": _File}
    if shelf.room:
        routes |= {r"/room": _Control, r"/votes\.csv": _Tallies}
        shelf.room.open()
    handlers: Any = [(pattern, handler, {"shelf": shelf}) for pattern, handler in routes.items()]
    httpserver.HTTPServer(web.Application(handlers, log_function=lambda _: None)).add_sockets(sockets)
    address = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/"
    print(f"The slides are at {address}\nPress Ctrl+C to stop.", flush=True)
    if open_browser:
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    await asyncio.Event().wait()


def present(paths: list[Path], port: int | None, open_browser: bool, room: Room | None) -> None:
    """Serve these notebooks and decks as one deck or, if there are none, a menu of the whole course."""
    if paths:
        shelf = Shelf({"+".join(path.stem for path in paths): paths}, room)
        assemble(paths)  # so that a fault shows here, and now
    else:
        notebooks = course.chosen([])
        shelf = Shelf({path.stem: [path] for path in [*finding.lectures(notebooks[0]), *notebooks]}, room)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(shelf, _listening(port), open_browser))
