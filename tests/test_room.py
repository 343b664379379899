"""The room's vote, through its two ports."""

import csv
import http.client
import io
import sys
import urllib.request
from urllib.parse import urlsplit

import psutil
import pytest
import websocket

from cvlab.publish.room import phones

from . import browser
from .voters import Phone, Presenter, room


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with room(tmp_path_factory.mktemp("room") / "votes.sqlite") as both:
        yield both


@pytest.fixture
def asked(served):
    presenter, url = served
    presenter.show("open", "clear")
    return presenter, Phone(url), Phone(url)


def test_one_vote_for_each_browser_which_can_change_until_the_close(asked):
    presenter, ann, bob = asked
    assert [ann.vote(0), ann.vote(2), bob.vote(2)] == [200] * 3
    assert presenter.show("closed") == [[0, 0, 2]]
    assert ann.vote(1) == 409 and ann.view()["choice"] == 2


def test_no_answer_before_the_reveal_and_no_vote_after_it(asked):
    presenter, ann, _ = asked
    ann.vote(0)
    for stage in "open", "closed", "bars":
        presenter.show(stage)
        assert ann.view()["answer"] is None and "secret" not in str(ann.view()) + ann.page
    presenter.show("revealed")
    assert ann.view()["answer"] == 1
    presenter.show("open")
    assert ann.vote(1) == 409


def test_a_second_round_and_the_csv(asked):
    presenter, ann, bob = asked
    ann.vote(0)
    first = ann.view()["round"]
    presenter.show("open", "again")
    assert [bob.vote(2, first), ann.vote(1), bob.vote(1)] == [409, 200, 200]
    assert presenter.show("bars") == [[1, 0, 0], [0, 2, 0]]
    with urllib.request.urlopen(presenter.url + "votes.csv") as response:
        rows = list(csv.reader(io.StringIO(response.read().decode("utf-8-sig"))))
    assert rows[-2][1:] == ["'=1+1, or λ?", "2", "B", "'-B", "True", "2"]


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"round": 1}', b'{"round": true, "choice": 1.5}'])
def test_what_is_not_a_vote_is_refused(asked, body):
    presenter, ann, _ = asked
    assert ann.ask("vote", body)[0] == 400 and [ann.vote(-1), ann.vote(3), ann.vote(10**30)] == [409] * 3
    assert presenter.show("open") == [[0, 0, 0]]


def test_the_limits_on_size_and_rate(asked):
    _, ann, bob = asked
    try:
        status = ann.ask("vote", b" " * (phones.LARGEST_BODY + 1))[0]
    except OSError:  # the server may hang up before the answer is read
        status = 400
    assert status == 400
    assert 429 in {ann.ask("question")[0] for _ in range(2 * phones.MOST_FROM_A_BROWSER + 1)}
    assert bob.vote(0) == 200


def test_phones_reach_the_voting_page_and_nothing_else(asked):
    _, ann, _ = asked
    for path in "room", "votes.csv", "slides/00_start_here.html", "assets/", "frames/", "../pyproject.toml":
        assert ann.ask(path)[0] == 404


def test_the_presenters_port_refuses_a_tunnel_and_another_site(served):
    address = urlsplit(served[0].url)
    for headers in {"Host": "vote.test"}, {"X-Forwarded-For": "127.0.0.2"}:
        connection = http.client.HTTPConnection(address.hostname, address.port)
        connection.request("GET", "/slides/00_start_here.html", headers=headers)
        assert connection.getresponse().status == 403
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        websocket.create_connection(f"ws://{address.netloc}/room", origin="http://127.0.0.1:1")


def test_opening_and_closing_another_tab_stops_no_vote(asked):
    presenter, ann, _ = asked
    other = Presenter(presenter.url)
    other.link.send('{"poll": null}')
    other.link.close()
    assert ann.vote(1) == 200


def test_a_restart_loses_no_tally(tmp_path):
    port = browser.free_port()
    with room(tmp_path / "votes.sqlite", port) as (presenter, url):
        presenter.show("open")
        ann = Phone(url)
        ann.vote(2)
    with room(tmp_path / "votes.sqlite", port) as (presenter, url):
        assert presenter.show("open") == [[0, 0, 1]] and ann.view()["choice"] == 2
        ann.vote(0)
        assert presenter.show("open") == [[1, 0, 0]]


def test_without_room_only_loopback_is_listened_on():
    port = browser.free_port()
    with browser.serving([sys.executable, "-m", "cvlab", "present", "--no-browser", f"--port={port}"], port) as server:
        listening = [link.laddr for link in psutil.Process(server.pid).net_connections() if link.status == "LISTEN"]
        assert listening == [("127.0.0.1", port)]
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/") as menu:
            assert b"slides/04_ridge_lambda_curve.html" in menu.read()
