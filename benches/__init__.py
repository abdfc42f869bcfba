"""Benchmarks, run from the project's folder as `python3 -m benches.speed.making`."""
