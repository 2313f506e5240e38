"""Where the course's notebooks are, and what they need."""

from importlib.util import find_spec
from pathlib import Path

# Listed by name, since a learner's own notebooks may lie in the same folder.
NAMES = (
    "00_start_here",
    "01_lines_and_loss",
    "02_normal_equation",
    "03_steps_by_hand",
    "04_loop_and_stopping",
    "05_learning_rate",
    "06_feature_scaling",
    "07_many_features",
    "08_your_own_data",
    "09_stochastic_descent",
    "10_momentum_and_adam",
    "11_automatic_gradients",
    "12_frameworks",
    "assignments",
)


def notebooks() -> list[Path]:
    """The lessons in order, then the assignments."""
    # A wheel has them inside the package, and a checkout beside it.
    package = Path(__file__).resolve().parents[1]
    folder = (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )
    return [folder / f"{name}.ipynb" for name in NAMES]


def missing_libraries(notebook: Path) -> list[str]:
    """The optional libraries that this notebook uses and that are not installed."""
    needed = ("sklearn", "torch", "keras") if notebook.stem == "12_frameworks" else ()
    return [name for name in needed if find_spec(name) is None]
