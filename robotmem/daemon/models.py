"""The daemon's models. Each may be loading, ready or failed, and the daemon answers regardless."""

import logging
import threading
from typing import Literal

from robotmem.config import Settings
from robotmem.errors import RobotmemError
from robotmem.inference.embedder import Embedder
from robotmem.inference.supervisor import Worker

log = logging.getLogger(__name__)


class Models:
    def __init__(self, settings: Settings) -> None:
        self.embedder: Embedder | None = None
        self.worker = Worker(settings)
        self._settings = settings
        self._embedder_problem: str | None = None
        self._embedder_settled = threading.Event()

    def load(self) -> None:
        """Blocks while the embedder loads. The worker starts after it, since every reply needs the embedder."""
        try:
            self.embedder = Embedder(self._settings)
        except RobotmemError as error:
            log.error("embedder.failed: %s", error)
            self._embedder_problem = str(error)
        finally:
            self._embedder_settled.set()
            self.worker.start()

    def await_embedder(self) -> Embedder | None:
        self._embedder_settled.wait()
        return self.embedder

    @property
    def embedder_state(self) -> Literal["ready", "starting", "failed"]:
        return "ready" if self.embedder else "failed" if self._embedder_settled.is_set() else "starting"

    @property
    def ready(self) -> bool:
        return "starting" not in (self.embedder_state, self.worker.state)

    @property
    def problems(self) -> list[str]:
        return [problem for problem in (self._embedder_problem, self.worker.problem) if problem]
