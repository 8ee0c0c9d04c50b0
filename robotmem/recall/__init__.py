"""Decides what to bring up. Scores are pure functions of what is passed in, time included."""
