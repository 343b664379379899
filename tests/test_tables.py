import contextlib
import io
import shutil
import subprocess
import unicodedata
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cvlab import datasets, read_table
from cvlab.data.reading import sheets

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
    "total and source.csv": CLEAN + "Total,1201,60.5\nSource: our own survey\n",
    "unlabelled total.csv": CLEAN + "6.75,1201,60.5\n",
    "total on top.csv": CLEAN.replace("Price\n", "Price\n6.75,1201,60.5\n"),
    "accents.csv": unicodedata.normalize("NFD", CLEAN),
    "spaced.txt": 'größe  "cost $" Price\n 1.5  1200 10 \n2.25 -3 20\n3 4 30.5\n',
    "from R.txt": '"größe" "cost $" "Price"\n"1" 1.5 1200 10\n"2" 2.25 -3 20\n"3" 3 4 30.5\n',
    "comments.csv": '# Price, in euros, by size, and "cost\n#\n' * 40 + CLEAN,
    "commented header.txt": '# saved by numpy\n# größe "cost $" Price\n1.5 1200 10\n2.25 -3 20\n3 4 30.5\n',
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
        ("x,price\n" + "".join(f"{i},{i % 15 + 1} years\n" for i in range(99)), "take off their units"),
        ("x,price\n1,10%\n2,25%\n3,50%\n4,10%\n", "take off their units"),
        ("x\tprice\n1.200\t1\n950\t2\n12.500\t3\n", "'1.200', which could be 1.2 or 1200"),
        ("2,55,90\n3,60,85\n1,52,99\n", "no header"),
        ("1.5,2,price\n2.5,3,cost\n1,1,price\n", "no header"),
        ("x,price\n1,2027-01-04\n2,2027-01-05\n", "is a date"),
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


CARS = pd.read_csv(datasets.FOLDER / "auto.csv")
NUMBERS = CARS.drop(columns="name")


def line(values, label="", digits=2):
    return ",".join(map(str, values.round(digits))) + f",{label}\n"


@pytest.mark.parametrize(
    "footer",
    [
        line(NUMBERS.sum(), "合計") + "Quelle: UCI\n",
        line(NUMBERS.sum()),
        line(NUMBERS.sum() + 2, "World"),
        f"{CARS.mpg.sum():.1f}\n",
        line(NUMBERS.min(), "Min") + line(NUMBERS.max(), "Max"),
        line(NUMBERS.mean(), "Moyenne", 1) + line(NUMBERS.std(), "Écart type", 1),
        "".join(line(NUMBERS.agg(name), name) for name in ["min", "max", "median", "mean", "count"]),
    ],
)
def test_summaries_give_themselves_away(read, footer):
    data = read(CARS.to_csv(index=False) + footer, target="mpg")
    assert data.y.tolist() == CARS.mpg.tolist() and any("summary" in note for note in data.notes)


def test_subtotals(read):
    years = [rows.to_csv(index=False, header=False) + line(rows.iloc[:, :-1].sum()) for _, rows in CARS.groupby("year")]
    content = ",".join(CARS) + "\n" + "".join(years) + line(NUMBERS.sum())
    assert read(content, target="mpg").y.tolist() == CARS.mpg.tolist()


def test_real_rows_are_not_taken_for_summaries():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        values = rng.exponential(rng.choice([1, 3, 50]), (rng.integers(4, 40), rng.integers(2, 6))).round(seed % 3)
        assert len(read_table(pd.DataFrame(values).add_prefix("x"), "x0").y) == len(values)


def test_what_only_looks_like_trouble_is_read(read):
    assert read("x\tprice\n1.200\t1\n3.456\t2\n").X.tolist() == [[1.2], [3.456]]
    assert read("2019,2020,2021\n1,2,3\n", target="2021").y.tolist() == [3]
    assert read('review,x,price\n"good, cheap, fast\nwould buy",1,2\nbad,3,4\n').y.tolist() == [2, 4]
    assert len(read("region,price\nNA,1\nEU,2\nNA,3\nAS,4\n", "region", as_text="region").y) == 4
    assert read('a,c,price\n1,"Flat 2, 14, High St\nLeeds",3\n2,x,4\n').y.tolist() == [3, 4]
    tickets = read("ticket,x,price\n4410,1,5\nQX 71,2,7\n9023,4,6\nB/5 2117,3,9\n")
    assert tickets.feature_names == ["x"] and "'QX 71'" in tickets.notes[0]


def test_an_encoding_is_named_and_can_be_chosen(read):
    content = "вес,price\n1,2\n".encode("cp1251")
    assert "read as cp1252" in read(content).notes[0].replace("windows-", "cp")
    assert read(content, encoding="cp1251").feature_names == ["вес"]
    with pytest.raises(ValueError, match="cannot be read with encoding='utf-8'"):
        read(content, encoding="utf-8")


def test_a_dataframe():
    frame = pd.DataFrame({"x": [1, None, 3], "day": pd.date_range("2027", periods=3), "y": pd.Categorical(list("aba"))})
    data = read_table(frame, "y", missing="drop")
    assert (data.X.tolist(), data.y.tolist()) == ([[1], [3]], ["a", "a"]) and "holds dates" in data.notes[0]


def test_long_group_codes_stay_apart(read):
    rows = [["who", "x", "price"], [1234567890123456, 1, 2], [1234567890123457, 3, 4]]
    assert len(set(read(workbook(a=rows), name="t.xlsx", group="who").groups)) == 2
    rows[1][0] = rows[2][0] = 1234567890123450  # as a spreadsheet stores them
    with pytest.raises(ValueError, match="may have merged"):
        read(workbook(a=rows), name="t.xlsx", group="who")


def book_with_formulas(path):
    book = openpyxl.Workbook()
    hidden = book.create_sheet("old")
    hidden.sheet_state = "hidden"
    for page in book.active, hidden:
        page.append(["day", "x", "price"])
        for row in 2, 3:
            page.append([date(2027, 1, row), row / 2, f"=B{row}*10"])
    book.save(path)


def test_formulas_without_values_are_named(tmp_path):
    book_with_formulas(tmp_path / "t.xlsx")
    for sheet in None, 0:
        with pytest.raises(ValueError, match=r"row 2, column 'price': '=B2.10' is a formula with no stored value"):
            read_table(tmp_path / "t.xlsx", "price", sheet=sheet)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_a_workbook_saved_by_libreoffice(tmp_path):
    book_with_formulas(tmp_path / "t.xlsx")
    options = [f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run(["soffice", *options, "--outdir", tmp_path / "saved", tmp_path / "t.xlsx"], check=True)
    data = read_table(tmp_path / "saved" / "t.xlsx", "price")
    assert (data.X.tolist(), data.y.tolist()) == ([[1], [1.5]], [10, 15])
    assert "it holds dates, such as '2027-01-02'" in data.notes[-1]


def test_a_very_wide_table(read):
    names = ",".join(f"x{j}" for j in range(30_000))
    assert read(f"{names},price\n{'1.25,' * 30_000}2\n").X.shape == (1, 30_000)
