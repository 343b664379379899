"""Read one sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from . import sheets
from .sheets import HEADER_WITHIN, Formula, Row, Sheet, as_rows, find_header, from_header, key

# In a sheet's XML: a cell with a formula and no value, unless that value is meant to be empty text.
UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>|</c>)')


def _pages(path: Path, *, values: bool) -> list[Any]:
    from openpyxl import load_workbook

    pages = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=values).worksheets
    for page in pages:
        page.reset_dimensions()  # some programs record a wrong size, which would hide rows
    return pages


def _choose(name: str, pages: list[Any], target: str, sheet: str | int | None) -> Any:
    titles = [page.title for page in pages]
    if sheet is not None:
        for page in pages:
            if key(page.title) == key(sheet):
                return page
        if isinstance(sheet, int) and 0 <= sheet < len(pages):
            return pages[sheet]
        raise ValueError(f"{name} has no sheet {sheet!r}. Pass sheet= one of {titles}.")

    def names_target(page: Any) -> bool:
        return find_header(as_rows(name, enumerate(islice(page.values, HEADER_WITHIN), 1)), target).names_target

    visible = [page for page in pages if page.sheet_state == "visible"]
    found = list(filter(names_target, visible)) or list(filter(names_target, pages)) or (visible or pages)[:1]
    if len(found) > 1:
        titles = [page.title for page in found]
        raise ValueError(f"{name} has {target!r} on several sheets. Pass sheet= one of {titles}.")
    return found[0]


def _with_formulas(name: str, page: Any, formulas: Any) -> list[Row]:
    """The page's rows, with a `Formula` wherever one has no value."""

    def shown(cell: Any, source: Any) -> Any:
        is_uncalculated = cell.value is None and source.data_type == "f" and cell.data_type != "str"
        return Formula(source.value) if is_uncalculated else cell.value

    rows = (list(map(shown, *pair)) for pair in zip(page.rows, formulas.rows))
    return as_rows(name, enumerate(rows, 1))


def read_workbook(path: Path, target: str, sheet: str | int | None) -> Sheet:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > sheets.MOST_UNPACKED:
                limit = sheets.MOST_UNPACKED // 10**6
                raise ValueError(f"{path.name} unpacks to over {limit} MB, the limit. Save it as CSV.")
            parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
            has_uncalculated = any(UNCALCULATED.search(archive.read(name)) for name in parts)
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl does not keep
            pages = _pages(path, values=True)
            page = _choose(path.name, pages, target, sheet)
            if has_uncalculated:
                rows = _with_formulas(path.name, page, _pages(path, values=False)[pages.index(page)])
            else:
                rows = as_rows(path.name, enumerate(page.values, 1))
    except zipfile.BadZipFile, KeyError, SyntaxError:
        raise ValueError(f"{path.name} is not a readable xlsx workbook. Save it again, as xlsx or CSV.") from None
    found = from_header(path.name, rows, target)
    if len(pages) > 1:
        found.notes.append(f"Read the sheet {page.title!r}.")
    return found
