"""The checks behind scripts/test."""
