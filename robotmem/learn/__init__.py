"""Turns talk into memories.

`grammar` parses an utterance and `reading` decides what it claims; both are pure. The other modules keep the claims
in a person's store and derive the memories from them.
"""
