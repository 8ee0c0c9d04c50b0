"""Reads chat histories and memory lists, and writes a person's memory to a file."""
