"""The wall clock. Deadlines never use it: they are monotonic."""

import time


class Clock:
    def now(self) -> float:
        return time.time()
