"""One line of progress for a long run, and silence for a short one."""

from time import monotonic
from typing import Self

QUIET_SECONDS = 5.0


class Progress:
    def __init__(self, max_epochs: int) -> None:
        self.max_epochs = max_epochs
        self.due = monotonic() + QUIET_SECONDS
        self.width = 0

    def update(self, epoch: int, loss: float) -> None:
        if monotonic() >= self.due:
            line = f"epoch {epoch:,} of at most {self.max_epochs:,}: loss {loss:.6g}"
            self.width = max(self.width, len(line))
            print("\r" + line.ljust(self.width), end="", flush=True)
            self.due = monotonic() + 0.5

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", flush=True)
