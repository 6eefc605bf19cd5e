"""Benchmarks. Each row times Loopscope and a peer on the same work, and reports the ratio."""
