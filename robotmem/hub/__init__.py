"""The hub: the meeting point of robots and the text and phone backend. It keeps sources and derives nothing."""
