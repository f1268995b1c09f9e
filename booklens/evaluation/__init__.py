"""Honest scores: baselines and cross-validation."""
