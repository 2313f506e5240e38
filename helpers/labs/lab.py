"""The mechanism behind every lab: controls in, a picture and one sentence out."""

import gc
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from ..figures.blitting import Blitter
from .controls import button

KEPT_PER_CELL = 3

STYLE = """<style>
.descent-lab { max-width: 890px; }
.descent-lab .widget-label { margin-left: 4px; }
.descent-lab .descent-says { line-height: 1.45; min-height: 2.9em; white-space: pre-line;
  font-size: 14px; color: var(--jp-content-font-color1, inherit); }
.descent-lab .descent-error { color: var(--jp-error-color1, #c00); }
.descent-lab .noUi-handle:focus-visible { outline: 2px solid var(--jp-brand-color1, #1976d2);
  outline-offset: 2px; }
.descent-lab .widget-toggle-buttons .widget-toggle-button { padding: 0 10px; }
.descent-rate { margin-bottom: 16px; }
.descent-rate .noUi-base::after { content: "▲ stability limit"; position: absolute; top: 8px;
  left: calc(80% - 0.42em); font-size: 12px; line-height: 1.3; white-space: nowrap;
  color: var(--jp-content-font-color1, inherit); }
.descent-rate .noUi-connects {
  background: linear-gradient(to right, #BDBDBD 80%, #D55E00 80%); }
.descent-rate.widget-slider, .descent-rate .slider-container { overflow: visible; }
</style>"""


class Panel(widgets.VBox):
    """Controls above a picture above a sentence, with a reset, and a still for the saved file.

    Subclasses fill in the picture and the sentence in `render`, and give `still`.
    """

    # ipywidgets keeps every widget alive until it is closed, so a rerun closes the old ones.
    _open: defaultdict[tuple[str, str], list["Panel"]] = defaultdict(list)

    def __init__(
        self, name: str, controls: Mapping[str, Any], extras: Sequence[widgets.Widget] = ()
    ) -> None:
        self.name, self.controls = name, dict(controls)
        self.sentence = ""
        self.error: Exception | None = None
        self.image = widgets.Image(format="url", layout={"max_width": "100%", "margin": "4px 0"})
        self.says = widgets.HTML()
        self._defaults = {key: control.value for key, control in controls.items()}
        self._paused = False
        bar = [*controls.values(), *extras, button("Reset", self.reset)]
        bar = widgets.HBox(bar, layout={"flex_flow": "row wrap", "overflow": "visible"})
        style = widgets.HTML(STYLE, layout={"display": "none"})
        super().__init__([bar, self.image, self.says, style])
        self.add_class("descent-lab")
        for control in controls.values():
            control.observe(lambda _: self.refresh(), "value")
        self._close_older()

    def render(self) -> str:
        """Update the picture from the controls, and return the sentence."""
        raise NotImplementedError

    def still(self) -> bytes:
        """The current picture as a PNG."""
        raise NotImplementedError

    def show(self, picture: bytes, format: str) -> None:
        # A browser loads a data URL about 10 ms sooner than the blob that raw bytes become.
        self.image.value = f"data:image/{format};base64,".encode() + b64encode(picture)

    def refresh(self) -> None:
        if self._paused:
            return
        try:
            self.sentence, self.error = self.render(), None
        except Exception as error:
            self.sentence, self.error = f"The lab hit a {type(error).__name__}: {error}", error
            raise
        finally:
            look = "descent-says descent-error" if self.error else "descent-says"
            self.says.value = f'<div class="{look}" role="status">{escape(self.sentence)}</div>'

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Controls that change inside this block cause no redraw."""
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once."""
        with self.paused():
            for key, value in values.items():
                self.controls[key].value = value
        self.refresh()

    def reset(self) -> None:
        self.set(**self._defaults)

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            for widget in _parts(self):
                widget.unobserve_all()
                widget.close()
            self.image.value = b""
        super().close()

    def _close_older(self) -> None:
        request = getattr(get_ipython(), "parent_header", {})
        same = self._open[self.name, request.get("metadata", {}).get("cellId", "")]
        same.append(self)
        if len(same) > KEPT_PER_CELL:
            same.pop(0).close()
            gc.collect()  # A figure refers to itself, and would otherwise linger.

    def __repr__(self) -> str:
        return f"Lab: {self.name}. Run this cell to use it. {self.sentence}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if self.comm is None:
            return {"text/plain": f"Lab: {self.name}. It is closed; make a new one."}
        data = {**super()._repr_mimebundle_(**options), "text/plain": repr(self)}
        if png := self.still():
            data["image/png"] = b64encode(png).decode()
        return data, {"image/png": {"alt": f"The lab “{self.name}”. {self.sentence}"}}


class Lab(Panel):
    """A Panel whose picture keeps up with a slider.

    `update` takes each control's value by name, moves the `moving` artists and returns the
    sentence. Everything else on the figure is drawn once. A reset calls `forget`, for a lab
    that remembers more than its controls show.
    """

    def __init__(
        self,
        name: str,
        figure: Figure,
        moving: Sequence[Artist],
        controls: Mapping[str, Any],
        update: Callable[..., str],
        extras: Sequence[widgets.Widget] = (),
        forget: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(name, controls, extras)
        self._blitter, self._update, self._forget = Blitter(figure, moving), update, forget
        self.refresh()

    def reset(self) -> None:
        self._forget()
        super().reset()

    def render(self) -> str:
        sentence = self._update(**{key: control.value for key, control in self.controls.items()})
        self._blitter.draw()
        self.show(self._blitter.encoded("jpeg"), "jpeg")
        return sentence

    def still(self) -> bytes:
        return self._blitter.encoded("png")

    def close(self) -> None:
        # IPython's Out[] still holds this object, so let go of the figure.
        if hasattr(self, "_blitter"):
            del self._blitter, self._update
        super().close()


def _parts(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    """Every widget inside this one, with their layouts and styles."""
    attached = (getattr(widget, name, None) for name in ("layout", "style", "link"))
    for part in (*getattr(widget, "children", ()), *attached):
        if isinstance(part, widgets.Widget):
            yield from _parts(part)
            yield part
