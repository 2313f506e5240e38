"""Lesson 8: from a file to a report, with no code."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ..datasets import data_path
from .controls import TickList, button, dropdown
from .lab import Panel

BUNDLED = {"ames.csv": "price_usd", "penguins.csv": "body_mass_g", "worked_example.csv": "y"}
MOST_TICKS = 200  # A wider table is fitted on all its usable columns, with no boxes to tick.
AMES_FEATURES = ("living_area_sqft", "bedrooms", "year_built")  # Lesson 7's, to improve on.
DECIMALS = {
    "as the file suggests": None,
    "1.5 is one and a half": ".",
    "1,5 is one and a half": ",",
}


class TableLab(Panel):
    def __init__(self, folder: Path) -> None:
        from .. import tables  # pandas is slow to import, and no other lab needs it.

        self._tables, self._folder = tables, folder
        self._read = lru_cache(maxsize=1)(self._read_afresh)
        self._offered_for: tuple[Any, ...] = ()
        self._usable: list[Any] = []
        self.report: Any = None
        self.children: Sequence[widgets.Widget]
        self.details = widgets.HTML()
        controls = {
            "file": dropdown("file", self._files(), 300),
            "decimal": dropdown("decimals", DECIMALS, 250),
            "sheet": widgets.Text(
                placeholder="sheet, if several", continuous_update=False, layout={"width": "150px"}
            ),
            "target": dropdown("predict", [], 260),
            "features": TickList(),
        }
        super().__init__("your own file", controls, [button("Look for files", self._look_again)])
        self._defaults = {key: self._defaults[key] for key in ("file", "decimal", "sheet")}
        scrolling = widgets.Box([self.details], layout={"height": "270px", "overflow": "auto"})
        tabs = widgets.Tab([self.image, scrolling], titles=["Pictures", "Report"])
        self.children = [tabs if child is self.image else child for child in self.children]
        self.refresh()

    def render(self) -> str:
        self.report, self.details.value, self.image.layout.display = None, "", "none"
        file, decimal, sheet = (self.controls[key].value for key in ("file", "decimal", "sheet"))
        sheet = sheet.strip() if file.suffix.lower().startswith(".xls") else ""
        reading = {
            key: value for key, value in {"decimal": decimal, "sheet": sheet}.items() if value
        }
        try:
            frame = self._read(file, file.stat().st_mtime_ns, **reading)
            target, features = self._choices(file, frame, reading)
            if target is None:
                return f"{file.name} has no column of numbers to predict."
            if features == []:
                return "Choose at least one feature to predict from."
            self.report = self._tables.fit_table(frame, target, features)
        except (ValueError, OSError) as error:  # The file's fault, not the lab's.
            return f"No model yet. {error}"

        named = f"data_path({file.name!r})" if self._bundled(file) else repr(self._label(file))
        arguments = [named, repr(target), *[repr(features)] * (features is not None)]
        arguments += [f"{key}={value!r}" for key, value in reading.items()]
        code = escape(f"fit_table({', '.join(arguments)})")
        self.details.value = f"{self.report.html()}<p>In code: <code>{code}</code></p>"
        self._png = self.report.picture().png
        self.show(self._png, "png")
        self.image.layout.display = None
        return (
            f"From {self.report.rows_used:,} of the {len(frame):,} rows of {file.name}, the model "
            f"predicts {target} with a held-out R² of {self.report.held_out_r2:.3f}; the Report "
            "tab has the details."
        )

    def still(self) -> bytes:
        return self._png if self.report else b""

    def reset(self) -> None:
        self._offered_for = ()
        super().reset()

    def close(self) -> None:
        self.report, self._png = None, b""
        self._read.cache_clear()
        super().close()

    def _read_afresh(self, file: Path, _changed_at: int, **reading: Any) -> Any:
        with self.paused():  # If the read fails, the last file's columns must not stay on offer.
            self.controls["target"].options = ()
            self.controls["features"].offer([])
        self._offered_for = ()
        return self._tables.read_table(file, **reading)

    def _choices(self, file: Path, frame: Any, reading: dict[str, Any]) -> tuple[Any, Any]:
        """The target and features, after offering this file's. None means the usual features."""
        target, features = self.controls["target"], self.controls["features"]
        with self.paused():
            if self._offered_for[:2] != (file, reading):
                targets, self._usable = self._tables.usable_columns(frame)
                target.options = [(str(name), name) for name in targets]
                usual = BUNDLED[file.name] if self._bundled(file) else None
                target.value = usual or (targets[-1] if targets else None)
            usual_features = tuple(name for name in self._usable if name != target.value)
            if self._offered_for != (file, reading, target.value):
                names = [name for name in frame if name != target.value]
                start = AMES_FEATURES if self._bundled(file) and target.value == "price_usd" else ()
                features.offer(names if len(names) <= MOST_TICKS else [], start or usual_features)
        self._offered_for = (file, reading, target.value)
        return target.value, None if features.value == usual_features else list(features.value)

    def _files(self) -> dict[str, Path]:
        found = sorted([*self._folder.glob("[!.~]*"), *self._folder.glob("[!.]*/[!.~]*")])
        own = [path for path in found if path.suffix.lower() in self._tables.SUFFIXES]
        bundled = {f"{name} (with the course)": data_path(name) for name in BUNDLED}
        return bundled | {self._label(path): path for path in own if path.is_file()}

    def _look_again(self) -> None:
        chooser, files = self.controls["file"], self._files()
        new = [path for label, path in files.items() if label not in chooser.options]
        kept = chooser.value if chooser.value in files.values() else self._defaults["file"]
        with self.paused():
            chooser.options = files
        self.set(file=new[0] if new else kept)

    def _label(self, file: Path) -> str:
        return file.relative_to(self._folder).as_posix()

    def _bundled(self, file: Path) -> bool:
        return file.name in BUNDLED and file == data_path(file.name)


def table_lab(folder: str | Path = ".") -> TableLab:
    """Pick a file from `folder` or from those bundled, then a target and its features."""
    return TableLab(Path(folder))
