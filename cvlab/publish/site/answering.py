"""Run what a reader has typed into an exercise. This runs in the browser, where there is only numpy."""

import ast
import io
import json
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import lru_cache
from typing import Any

from ...live.exercises import Verdict

CELL = "<your answer>"


def _parsed(sources: tuple[str, ...]) -> ast.Module:
    """The cells as one program. A cell in syntax that is too new for this Python is passed over."""
    statements = []
    for source in sources:
        with suppress(SyntaxError):
            statements += ast.parse(source).body
    return ast.Module(statements, [])


def _statements(sources: tuple[str, ...]) -> Iterator[ast.stmt]:
    """`import numpy, pandas` counts as two, since one of them may be missing here."""
    for statement in _parsed(sources).body:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        else:
            yield statement


@lru_cache(maxsize=8)
def _names(earlier: tuple[str, ...], imports_only: bool) -> dict[str, Any]:
    """What the earlier cells define. A statement that draws, or needs another library, fails and is passed over."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for statement in _statements(earlier):
        if not imports_only or isinstance(statement, ast.Import | ast.ImportFrom):
            with suppress(Exception), redirect_stdout(io.StringIO()):
                exec(compile(ast.Module([statement], []), "<the lesson>", "exec"), names)
    return names


def _used_and_defined(tree: ast.AST) -> tuple[set[str], set[str]]:
    used: set[str] = set()
    defined: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.partition(".")[0])
    return used, defined


def _run(earlier: tuple[str, ...], typed: str, check: str) -> Any:
    """The value of the last line, as in a notebook. If the reader has deleted the check, it is put back."""
    tree = ast.parse(typed, CELL)
    if "check(" not in ast.unparse(tree):
        tree.body += ast.parse(check).body
    used, defined = _used_and_defined(tree)
    needed = (used - defined) & _used_and_defined(_parsed(earlier))[1]
    names = dict(_names(earlier, imports_only=True))  # most answers need no more
    if needed - names.keys():
        names = dict(_names(earlier, imports_only=False))
    if missing := sorted(needed - names.keys()):
        reason = "It needs a data file, or a library other than numpy"
        return Verdict(None, f"This page cannot make {missing[0]}. {reason}, so check this answer in the notebook.")
    last = tree.body[-1]
    if not isinstance(last, ast.Expr):
        exec(compile(tree, CELL, "exec"), names)
        return None
    exec(compile(ast.Module(tree.body[:-1], []), CELL, "exec"), names)
    return eval(compile(ast.Expression(last.value), CELL, "eval"), names)


def answer(request: str) -> str:
    """From JSON {earlier, typed, check} to JSON {right, message, printed}."""
    asked = json.loads(request)
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            value = _run(tuple(asked["earlier"]), asked["typed"], asked["check"])
        verdict = value if isinstance(value, Verdict) else Verdict(None, "Nothing was checked. Keep the check last.")
    except BaseException as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == CELL]
        line = error.lineno if isinstance(error, SyntaxError) else (lines or [None])[-1]
        reason = error.msg if isinstance(error, SyntaxError) else error
        where = f" on line {line}" if line else ""
        limit = "\nThis page has numpy alone. For other libraries, use the notebook." * isinstance(error, ImportError)
        verdict = Verdict(False, f"Your code stopped{where} with {type(error).__name__}: {reason}{limit}")
    return json.dumps({"right": verdict.right, "message": repr(verdict), "printed": printed.getvalue()[:5000]})
