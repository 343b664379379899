"""A deck's opening, and a large class voting at once. Everything is on loopback."""

import asyncio
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter, time

from tornado.httpclient import AsyncHTTPClient

from cvlab.publish.decks import finding
from cvlab.publish.decks.deck import assemble
from tests import browser

VOTERS = 500
SPREAD = 3  # seconds, over which the phones arrive
WATCH_COUNT = """() => {
  window.seen = [];
  const count = document.querySelector(".current .count");
  const note = () => seen.push([Date.now() / 1000, parseInt(count.textContent)]);
  new MutationObserver(note).observe(count, {childList: true});
}"""


def seconds_to_open(chromium, name):
    """From typing the command to the first slide, and to every slide's being ready."""
    assemble([finding.find(name)])
    with browser.presenting(name) as url:
        browser.open_deck(chromium, url).close()
    with chromium.new_page() as page:
        start = perf_counter()
        with browser.presenting(name) as url:
            page.goto(url, wait_until="commit")
            page.wait_for_selector(".current")
            first = perf_counter() - start
            page.wait_for_selector("body[data-ready]", state="attached")
            return first, perf_counter() - start


async def class_votes(url):
    """Each phone opens the page, asks for the question, votes and asks twice more. Returns when each vote was sent."""
    client = AsyncHTTPClient(force_instance=True, max_clients=VOTERS)

    async def phone(number):
        await asyncio.sleep(SPREAD * number / VOTERS)
        headers = {"Cookie": (await client.fetch(url)).headers["Set-Cookie"].partition(";")[0]}
        asked = json.loads((await client.fetch(url + "question", headers=headers)).body)
        sent = time()
        vote = json.dumps({"round": asked["round"], "choice": number % 3})
        await client.fetch(url + "vote", method="POST", headers=headers, body=vote)
        for _ in range(2):
            await asyncio.sleep(2)
            await client.fetch(url + "question", headers=headers)
        return sent

    return sorted(await asyncio.gather(*map(phone, range(VOTERS))))


def report():
    with browser.chromium() as chromium, tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as phones:
        print("| Deck | To the first slide, s | To every slide ready, s |\n|---|--:|--:|")
        for name in "04", "cross_validation", "linear_regression":
            print("| {} | {:.1f} | {:.1f} |".format(name, *seconds_to_open(chromium, name)))
        port = browser.free_port()
        with browser.presenting("00", *browser.room_options(port, Path(folder) / "votes")) as url:
            page = browser.open_deck(chromium, url + "#3")
            page.get_by_text("0 votes").wait_for()
            page.evaluate(WATCH_COUNT)
            sent = phones.submit(asyncio.run, class_votes(f"http://127.0.0.1:{port}/")).result()
            seen = page.evaluate("seen")
    lags = [next(when for when, count in seen if count >= number) - at for number, at in enumerate(sent, 1)]
    print(f"\n{seen[-1][1]} of {VOTERS} votes, cast within {sent[-1] - sent[0]:.1f} s, were counted.")
    print(f"The count on the slide was at most {max(lags):.2f} s behind.")
