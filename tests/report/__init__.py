"""Tests of `loopscope report` in a real browser."""
