import base64
import io

import matplotlib
import numpy as np
import pytest
from PIL import Image

import cvlab
from cvlab.live.canvas import Canvas
from cvlab.live.explorer import Explorer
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
        if name == "a label":
            legend_below(fig, {f"line {i}": ax.lines[-1]})
        if name == "a colour bar":  # beside a square image, the layout takes two draws to settle
            fig.canvas.draw()
        fig.canvas.draw()
        difference = np.asarray(made.picture(), int) - np.asarray(fig.canvas.buffer_rgba())[..., :3]
        assert np.mean(abs(difference) > 40) < 2e-4


def test_new_axes_arrive_as_one_opaque_picture_and_the_rest_as_an_overlay():
    made = explorer(lambda ax, i: str(ax.plot([1, 2], [1.5, (1.5, 1.6, 30)[i]])))
    made.at(i=1)
    assert bytes(made.screen.front.value).startswith(b"data:image/svg+xml")
    made.at(i=2)
    sent = Image.open(io.BytesIO(base64.b64decode(bytes(made.screen.front.value).split(b",")[1])))
    assert (sent.format, sent.size) == ("JPEG", (1720, 400))


def test_a_failing_callback_shows_its_error_as_text_and_recovers():
    made = explorer(lambda ax, i: {0: "zero", 2: "two"}.get(i) or {}["<b>"])
    made.controls["i"].index = 1
    assert "KeyError: '&lt;b&gt;'" in made.caption.value
    made.controls["i"].index = 2
    assert made.readout == made.screen.front.tooltip == "two"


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


def test_rebinding_a_name_leaves_an_explorer_alone():
    names = {}
    exec("X = 1\ndef twice(): return 2 * X\ndef draw(ax, i): return str([twice() + X for _ in 'a'])", names)
    made = explorer(names["draw"])
    names.update(X=100, twice=None)
    assert made.at(i=1) == "[3]"


def test_a_range_follows_an_earlier_control_and_reset_restores_both():
    controls = {"K": cvlab.slider("K", [2, 5, 9], start=5), "k": cvlab.slider("k", lambda K: range(K), start=3)}
    made = explorer(lambda ax, K, k: f"{k} of {K}", **controls)
    assert made.at(K=9, k=8) == "8 of 9"
    made.controls["K"].index = 0
    assert (made.readout, made.controls["k"].options) == ("1 of 2", ("0", "1"))
    made.widget.children[1].children[-1].click()
    assert made.readout == "3 of 5"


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
