"""The bundled tables, made-up puzzles, and reading a table of your own."""
