"""Timings, as ratios from one run. `uv run python -m benchmarks` prints the tables of docs/performance.md."""
