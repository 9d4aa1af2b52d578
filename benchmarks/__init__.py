"""Speed and validation runs: `python -m benchmarks --help`."""
