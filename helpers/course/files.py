"""Where the course's notebooks are, and what they need."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path


def notebooks() -> list[Path]:
    """The lessons in order, then the assignments."""
    folder = files("helpers.notebooks")
    names = sorted(entry.name for entry in folder.iterdir() if entry.name.endswith(".ipynb"))
    return [
        Path(str(folder / name))
        for name in names
        if name[:2].isdigit() or name == "assignments.ipynb"
    ]


def missing_libraries(notebook: Path) -> list[str]:
    """The optional libraries that this notebook uses and that are not installed."""
    needed = ("sklearn", "torch", "keras") if notebook.stem == "12_frameworks" else ()
    return [name for name in needed if find_spec(name) is None]
