import base64
import io
import re
import threading

import matplotlib
import numpy as np
import pytest
from matplotlib import style
from PIL import Image

import cvlab
from cvlab.live.canvas import Canvas
from cvlab.live.explorer import Explorer
from cvlab.plot.edges import mark_exits
from cvlab.plot.style import legend_below

from .lessons.sweep import sweep


def figure():
    fig, ax = cvlab.panels(height=2)
    ax.plot([1, 2], [1, 2], color="black")
    return fig, ax


def explorer(draw, **controls):
    return Explorer(figure()[0], draw, controls or {"i": cvlab.slider("i", range(3))})


DRAWINGS = {
    "a curve": lambda ax, i: ax.plot([1, 2], [1.2, 1.2 + i / 4]),
    "a curve that rescales the axes": lambda ax, i: ax.plot([1, 2], [1, 1 + 9 * i]),
    "limits": lambda ax, i: i and ax.set_xlim(0, 5 * i),
    "ticks": lambda ax, i: i and ax.set_xticks([1, 1 + i / 4], ["a", "b"]),
    "a scale": lambda ax, i: i and ax.set_yscale("log"),
    "a title": lambda ax, i: i and ax.set_title(str(i), y=0.5),
    "a title on the left": lambda ax, i: i and ax.set_title(str(i), loc="left"),
    "a title for the figure": lambda ax, i: i and ax.figure.suptitle(str(i)),
    "a fixed artist": lambda ax, i: ax.lines[0].set_linewidth(1 + i),
    "a legend": lambda ax, i: ax.legend(ax.lines, [str(i)], loc="center"),
    "an inset": lambda ax, i: ax.inset_axes([0.1 * i, 0.5, 0.2, 0.2]),
    "a label": lambda ax, i: ax.plot([1, 2], [1, 1], "k", label=f"line {i}"),
    "a colour": lambda ax, i: i and ax.set_facecolor("yellow"),
    "an area beneath the data": lambda ax, i: ax.fill_between([1, 2], 1, 1.5 + i / 4, color="yellow"),
    "named bars": lambda ax, i: ax.bar(["a", "b"], [1, 1 + i], color="grey"),
    "a colour bar": lambda ax, i: ax.figure.colorbar(ax.imshow([[0, i], [1, 2]]), ax=ax),
    "twin axes": lambda ax, i: ax.twinx().plot([1, 2], [0, 1000**i]),
    "a fresh start": lambda ax, i: (ax.clear(), ax.plot([0, 1], [0, 1 + i], "k")),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_frame_is_what_plain_matplotlib_draws_whatever_came_before(name):
    made = explorer(lambda ax, i: (DRAWINGS[name](ax, i), "text")[1])
    for i in 2, 1, 0, 2:
        made.at(i=i)
        fig, ax = figure()
        if name.startswith("a curve"):
            ax.set_prop_cycle(color=["tab:orange"])
        DRAWINGS[name](ax, i)
        mark_exits(ax)
        if name == "a label":
            legend_below(fig, {f"line {i}": ax.lines[-1]})
        if name == "a colour bar":  # beside a square image, the layout takes two draws to settle
            fig.canvas.draw()
        fig.canvas.draw()
        difference = np.asarray(made.picture(), int) - np.asarray(fig.canvas.buffer_rgba())[..., :3]
        assert np.mean(abs(difference) > 40) < 2e-4


def ask(made, *wanted, width=860, have=()):
    """What the player is sent."""
    return made.frames.reply({"wanted": list(wanted), "width": width, "budget": 1e9, "have": have})


def pixels(reply):
    [background] = reply["backgrounds"].values()
    return Image.open(io.BytesIO(base64.b64decode(background["url"].split(",")[1])))


def test_frames_share_a_background_until_the_axes_change():
    made = explorer(lambda ax, i: str(len(ax.plot([1, 2], [1.5, (1.5, 1.6, 30)[i]]))))
    first, second, third = ask(made, [0], [1], [2])["frames"]
    assert first["background"] == second["background"] != third["background"] and first["svg"] != second["svg"]
    assert list(ask(made, [0], [2], have=[first["background"]])["backgrounds"]) == [third["background"]]
    assert ask(made, [0])["frames"] == [first] and "<style" not in first["svg"]
    assert all(name.startswith("cvlab-id") for name in re.findall(r' id="(.*?)"', first["svg"]))


def test_a_reply_stops_when_its_time_is_up():
    made = explorer(lambda ax, i: str(i))
    assert len(made.frames.reply({"wanted": [[0], [1]], "width": 860, "budget": 0, "have": []})["frames"]) == 1


def test_a_failing_frame_tells_its_error_and_the_next_recovers():
    made = explorer(lambda ax, i: {0: "zero", 2: "two"}.get(i) or {}["<b>"])
    failed, recovered = ask(made, [1], [2])["frames"]
    assert failed["failed"] and "KeyError: '<b>'" in failed["readout"] and recovered["readout"] == "two"


def test_fixed_bars_keep_their_place_in_the_legend():
    fig, ax = figure()
    ax.bar([1], [1], label="bars")
    Explorer(fig, lambda ax, i: str(i), {"i": cvlab.slider("i", range(3))}).at(i=1)
    assert [text.get_text() for text in fig.legends[0].get_texts()] == ["bars"]


def test_drawing_on_an_inset():
    fig, ax = figure()
    inset = ax.inset_axes([0.1, 0.5, 0.3, 0.4], xlim=(-1, 3))
    made = Explorer(fig, lambda ax, i: str(inset.axvline(i)), {"i": cvlab.slider("i", range(3))})
    sweep(made)
    assert not inset.lines and len({frame["svg"] for frame in ask(made, [0], [1], [2])["frames"]}) == 3


def test_a_dark_style_leaves_the_text_black():
    def picture():
        made = explorer(
            lambda ax, i: (ax.set(title="a", xlabel="b"), ax.text(1.2, 1.8, "c"), ax.plot(1, 1, "k", label="d"))
        )
        return np.asarray(made.picture(), int)

    with style.context("dark_background"):
        dark = picture()
    assert np.mean(abs(dark - picture()) > 40) < 1e-4


def test_a_narrow_frame_stacks_its_panels_and_leaves_the_wide_one_alone():
    fig, _ = cvlab.panels(3)
    made = Explorer(fig, lambda *axes, i: str(axes[2].axvline(i / 3)), {"i": cvlab.slider("i", range(3))})
    wide = ask(made, [1])
    narrow = pixels(ask(made, [1], width=350))
    assert narrow.width == 700 and narrow.height > 2 * narrow.width
    assert ask(made, [1])["frames"] == wide["frames"]


@pytest.mark.parametrize(
    ("draw", "failure"),
    [
        (lambda ax, i, j: str(ax.axvline(i + 3 * j + 1 / (2 - i))), ZeroDivisionError),
        (lambda ax, i, j: str(ax.axvline(i + 3 * j + 1 / (4 - i - j))), ZeroDivisionError),  # in one corner only
        (lambda ax, i, j: str(ax.axvline(i + 3 * j + np.sqrt(1.0 - j))), RuntimeWarning),
        (lambda ax, i, j: f"{ax.axvline(i)} {j}", AssertionError),  # j changes only the readout
    ],
)
def test_the_sweep_fails_on_a_broken_callback(draw, failure):
    controls = {name: cvlab.slider(name, range(3)) for name in "ij"}
    sweep(explorer(lambda ax, i, j: str(ax.axvline(i + 3 * j)), **controls))
    with pytest.raises(failure):
        sweep(explorer(draw, **controls))


NOTEBOOK = """
from functools import cache, partial
X = 1
def twice(): return 2 * X
@cache
def remembered(i): return X
class Parent:
    def value(self): return X
class Model(Parent):
    @property
    def more(self): return self.value() + X
def enclosing(inner): return lambda: inner()
model, ways = Model(), {"a": [lambda: X, partial(twice), enclosing(twice), Model().value]}
def draw(ax, i):
    watch()
    return str([twice() + X for _ in "a"] + [remembered(i), model.more, Model().more, *(way() for way in ways["a"])])
"""


def test_rebinding_a_name_leaves_an_explorer_alone_and_the_explorer_leaves_the_names_alone():
    seen = []

    def watch():
        other = threading.Thread(target=lambda: seen.append(names["X"]))
        other.start()
        other.join()

    names = {"watch": watch}
    exec(NOTEBOOK, names)
    made = explorer(names["draw"])
    before = made.readout
    names.update(X=100, twice=None)
    del names["Model"]
    assert made.at(i=1) == before == "[3, 1, 2, 2, 1, 2, 2, 1]" and seen == [1, 100]


def test_a_range_follows_an_earlier_control():
    controls = {"K": cvlab.slider("K", [2, 5, 9], start=5), "k": cvlab.slider("k", lambda K: range(K), start=3)}
    made = explorer(lambda ax, K, k: f"{k} of {K}", **controls)
    assert (made.at(K=9, k=8), made.at()) == ("8 of 9", "3 of 5")
    [frame] = ask(made, [0, 8])["frames"]
    assert (frame["readout"], frame["positions"], frame["options"]) == ("1 of 2", [0, 1], {"1": ["0", "1"]})


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1580.0, 0.00158, 1e5, -2.5, 1.5e-9], ["1,580", "0.00158", "100,000", "−2.5", "1.5·10⁻⁹"]),
        ({"1.58e+03": 0, "1e-05": 1, "LOO": 2}, ["1,580", "0.00001", "LOO"]),
        ([1.00001, 1.00002], ["1.00001", "1.00002"]),
        ([1999, 2000], ["1999", "2000"]),
        ([500, 5000], ["500", "5,000"]),
    ],
)
def test_numbers_are_shown_as_people_write_them(values, texts):
    assert explorer(lambda ax, i: "", i=cvlab.slider("i", values)).frames.spec()["controls"][0]["options"] == texts


def test_a_point():
    fig, ax = figure()
    made = Explorer(fig, lambda ax, p: str(p), {"p": cvlab.point("p", ax, [1, 1.5, 2], [1, 2])})
    assert (made.readout, made.at(p=(1.9, 1.2))) == ("(1.5, 2)", "(2, 1)")
    with pytest.raises(ValueError, match=r"a pair from \(1, 1\) to \(2, 2\)"):
        made.at(p=(3, 1))
    with pytest.raises(ValueError, match="another figure"):
        explorer(print, p=cvlab.point("p", ax, [1], [1]))


def test_bad_controls():
    with pytest.raises(ValueError, match="cannot be 7. It runs from 0 to 2"):
        explorer(print, i=cvlab.slider("i", range(3), start=7))
    with pytest.raises(ValueError, match="has 1000000000 positions"):
        explorer(print, i=cvlab.slider("i", range(10**9)))
    with pytest.raises(ValueError, match="0 < low < high"):
        cvlab.log_slider("λ", 0, 1)
    with pytest.raises(TypeError, match="Use cvlab.slider"):
        explorer(print, i=(0, 5))


def test_global_matplotlib_state_is_untouched():
    from matplotlib import pyplot

    before = dict(dict.items(matplotlib.rcParams))
    made = explorer(lambda ax, lam: f"{lam:g}", lam=cvlab.log_slider("λ", 1e-3, 1e3))
    assert (made.readout, made.at(lam=10)) == ("1", "10")
    assert dict(dict.items(matplotlib.rcParams)) == before and not pyplot.get_fignums()


def test_a_literal_label_is_not_mathematics():
    fig, ax = cvlab.panels()
    ax.plot([0, 1], label=cvlab.literal(r"_a $\frac{$ b"))
    Canvas(fig).picture()
    assert fig.legends[0].get_texts()[0].get_text().strip().replace(r"\$", "$") == r"_a $\frac{$ b"
