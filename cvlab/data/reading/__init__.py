"""Read a table as people really save it. `dataset.read_table` is the way in."""
