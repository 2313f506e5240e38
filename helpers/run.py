"""The record of one descent."""

from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from .bowl import Bowl
from .curvature import round_down
from .inputs import Array
from .model import Model
from .optimizers import Optimizer
from .phrases import counted
from .schedules import Schedule

Status = Literal["diverged", "converged", "stopped", "max_epochs"]


@dataclass(frozen=True, eq=False)
class Run:
    """What `gradient_descent` did. Row 0 of each history is the start; row k follows epoch k."""

    losses: Array  # (epochs + 1,)
    path: Array  # (epochs + 1, d + 1), the intercept first
    status: Status
    learning_rate: float
    bowl: Bowl
    X: NDArray[Any]  # (n, d): the data it ran on, not copied
    y: Array
    optimizer: Optimizer | None
    batch_size: int | None  # None when every step used every row
    seed: int
    schedule: Schedule | None
    held_out_losses: Array | None  # (epochs + 1,)
    step_path: Array | None  # (steps + 1, d + 1)

    @property
    def epochs(self) -> int:
        return len(self.losses) - 1

    @property
    def excess(self) -> Array:
        """How far the loss is above the lowest possible, at every epoch."""
        return self.bowl.excess(self.path)

    @property
    def plain(self) -> bool:
        """Whether this was textbook descent: every row, the plain step, a fixed rate."""
        return self.optimizer is None and self.batch_size is None and self.schedule is None

    @property
    def m(self) -> Array:
        """The line's slope at every epoch."""
        if self.path.shape[1] != 2:
            raise ValueError("Only a run on one feature has a slope m. Use run.path instead.")
        return self.path[:, 1]

    @property
    def c(self) -> Array:
        """The intercept at every epoch."""
        return self.path[:, 0]

    @property
    def model(self) -> Model:
        """The model at the end of the run."""
        if self.status == "diverged":
            raise ValueError(f"This run diverged, so it has no model: {self._why_diverged()}.")
        return Model(self.path[-1, 1:].copy(), float(self.path[-1, 0]))

    def _why_diverged(self) -> str:
        rate = f"the learning rate {self.learning_rate:.8g}"
        if self.plain:
            return f"{rate} is above the stability limit {round_down(self.bowl.stability_limit, 6)}"
        return f"{rate} is too large"

    def __repr__(self) -> str:
        epochs = counted(self.epochs, "epoch")
        if self.status == "diverged":
            return f"<Run: diverged, shown for {epochs}; {self._why_diverged()}>"
        loss = f"loss {_short(self.losses[-1])}"
        if self.status == "converged":
            return f"<Run: converged after {epochs}; {loss}>"
        ending = "stopped by its rule after" if self.status == "stopped" else "reached the cap of"
        return f"<Run: {ending} {epochs}, not converged; {loss}, best {_short(self.bowl.floor)}>"


def _short(loss: float) -> str:
    return f"{loss:,.0f}" if 1e4 <= loss < 1e12 else f"{loss:.5g}"
