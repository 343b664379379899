"""Shortcuts that return what `core` returns, ties included, only sooner.

`routes` chooses among them. Each module opens by saying why its shortcut works, and
`python -m benchmarks shortcuts` measures what each one earns.
"""
