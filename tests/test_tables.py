import contextlib
import io

import openpyxl
import pandas as pd
import pytest

from cvlab import read_table
from cvlab.data import sheets

CLEAN = "größe,cost $,Price\n1.5,1200,10\n2.25,-3,20\n3,4,30.5\n"


def workbook(**pages):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


ROWS = [["größe", "cost $", "Price"], [1.5, 1200, 10], [2.25, -3, "20"], [3, 4, 30.5]]
SAME = {
    "byte-order mark.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons.csv": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands.csv": CLEAN.replace("1200", '"1,200"').replace("-3", "−3"),
    "title.csv": "Price\nA survey, of 2026\n\n" + CLEAN.replace("10\n", "10\n,,\n\n"),
    "spaces.csv": CLEAN.replace(",", " , ").replace("\n", ",\n"),
    "index.csv": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "total.csv": CLEAN + "Total,1201,60.5\nAverage,400,20\n",
    "book.xlsx": workbook(notes=[["Read me"]], data=[["A title"], [], *([None, *row] for row in ROWS)]),
}


@pytest.fixture
def read(tmp_path):
    def read(content, *features, name="t.csv", target=" PRICE", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, target, features or None, **options)

    return read


@pytest.mark.parametrize("name", SAME)
def test_however_it_was_saved(read, name):
    data = read(SAME[name], name=name)
    assert (data.feature_names, data.target_name) == (["größe", "cost $"], "Price")
    assert (data.X.tolist(), data.y.tolist()) == ([[1.5, 1200], [2.25, -3], [3, 4]], [10, 20, 30.5])


def test_nothing_is_left_out_silently(read, capsys):
    data = read(",town,x,who,price\n0,Ulm,1,07,a\n1,Ely,,07,b\n2,Ulm,3,7,a\n", group="who", missing="drop")
    assert (data.X.tolist(), data.y.tolist(), data.groups.tolist()) == ([[1], [3]], ["a", "a"], ["07", "7"])
    index, text, gaps = capsys.readouterr().out.splitlines()
    assert "row index" in index and "'town'" in text and "1 of 3 rows" in gaps and "row 3 (1 × blank in 'x')" in gaps


def test_a_listed_text_column_becomes_indicators(read):
    data = read("town,price\nUlm,1\nEly,2\n", "Town")
    assert (data.feature_names, data.X.tolist()) == (["town = Ely", "town = Ulm"], [[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("2.25", "2.2S"), "row 3, column 'größe': '2.2S' is not a number"),
        ("\n\n" + CLEAN.replace(",20\n", ",2O\n"), "row 5, column 'Price': '2O'"),
        (CLEAN.replace("2.25", '"2,25"'), "row 3, column 'größe': '2,25' is not a number with '.'"),
        (CLEAN.replace("2.25", "1e999"), "row 3, column 'größe'"),
        (CLEAN.replace("2.25", "2,25"), "row 3 has 4 cells"),
        (CLEAN.replace("2.25", '"2.25'), "quote"),
        (CLEAN.replace("2.25", "NA"), "missing values: row 3 .1 × 'NA' in 'größe'"),
        (CLEAN.replace("Price", "Cost"), "no column ' PRICE'. Its header seems to be .*größe"),
        (CLEAN.replace("cost $", "größe"), "2 columns called 'größe'"),
        ("x;price\n1,234;1\n2,000;2\n", "'1,234', which could be 1234 or 1.234"),
        ("x,price\n1,yes\n2,Yes\n3,yes\n", "row 3, column 'price': 'Yes' is spelt 'yes' elsewhere"),
        ("town,price\nUlm,1\n", "no numeric feature"),
        ("x,price\n" + "".join(f"{i},${i % 12}\n" for i in range(99)), "take off their units"),
        ("x,price\n(1.5),1\n2-,2\n3,3\n", r"row 2, column 'x': '\(1.5\)' is not a number"),
        ("", "has no data"),
        (workbook(), "not a text file"),
    ],
)
def test_trouble_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_labels_and_codes_that_look_like_something_else(read):
    data = read(",StudentID,NO,price\n0,71,5,price\n1,72,6,-\n")
    assert (data.feature_names, data.y.tolist()) == (["NO"], ["price", "-"])
    assert read("x,price\n1,1.1\n2,1.10\n3,5+\n", as_text="price").y.tolist() == ["1.1", "1.10", "5+"]


def test_amounts_with_units_do_not_become_categories(read):
    content = "size,price\n5 cm,1\n7.5 cm,2\n"
    with pytest.raises(ValueError, match="row 2, column 'size': '5 cm' looks like an amount"):
        read(content, "size")
    assert read(content, "size", as_text="size").feature_names == ["size = 5 cm", "size = 7.5 cm"]


def test_notes_print_on_a_console_that_lacks_their_letters(read):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as console:
        read("x,λ,price\n1,a,2\n")
    console.seek(0)
    assert r"Left out column '\u03bb'" in console.read()


def test_an_ambiguity_can_be_settled(read):
    assert read("x;price\n1,234;1\n", decimal=",").X.tolist() == [[1.234]]
    book = workbook(a=ROWS, b=ROWS[:2])
    with pytest.raises(ValueError, match=r"several sheets. Pass sheet= one of \['a', 'b'\]"):
        read(book, name="t.xlsx")
    assert read(book, name="t.xlsx", sheet="B").y.tolist() == [10]


@pytest.mark.parametrize(
    ("limit", "name"), [("MOST_BYTES", "total.csv"), ("MOST_CELLS", "total.csv"), ("MOST_UNPACKED", "book.xlsx")]
)
def test_limits(read, monkeypatch, limit, name):
    monkeypatch.setattr(sheets, limit, 10)
    with pytest.raises(ValueError, match="the limit"):
        read(SAME[name], name=name)
