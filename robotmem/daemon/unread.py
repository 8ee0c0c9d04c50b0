"""Bounds the memory that a client can tie up by not reading. ZeroMQ bounds only the number of its replies."""

import zmq

LARGE_REPLY_BYTES = 16 << 10
MOST_UNREAD_BYTES = 8 << 20


class Unread:
    def __init__(self) -> None:
        self._replies: list[tuple[bytes, int, zmq.MessageTracker]] = []

    def admit(self, client: bytes, reply: bytes) -> zmq.Frame | None:
        """The large reply as a frame to send, unless the client has too much waiting already."""
        self._replies = [(whose, size, tracker) for whose, size, tracker in self._replies if not tracker.done]
        if sum(size for whose, size, _ in self._replies if whose == client) > MOST_UNREAD_BYTES:
            return None
        frame = zmq.Frame(reply, track=True, copy=False)
        assert frame.tracker
        self._replies.append((client, len(reply), frame.tracker))
        return frame
