"""A figure that redraws in milliseconds: paint what stays once, then only what moves."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .picture import SCREEN_DPI


def lab_figure() -> Figure:
    """A figure that fits beside JupyterLab's file browser on a 1366×768 screen."""
    return Figure(figsize=(9.8, 3.3), dpi=SCREEN_DPI, layout="constrained")


class Blitter:
    def __init__(self, figure: Figure, moving: Sequence[Artist]) -> None:
        self.canvas = FigureCanvasAgg(figure)
        self.moving = moving
        for artist in moving:
            artist.set(animated=True, in_layout=False)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(figure.bbox)

    def draw(self) -> None:
        self.canvas.restore_region(self.background)
        renderer = self.canvas.get_renderer()
        for artist in self.moving:
            artist.draw(renderer)

    def encoded(self, format: str) -> bytes:
        """The latest drawing as "jpeg", which is quick, or "png", which is exact."""
        size, pixels = self.canvas.get_width_height(), self.canvas.buffer_rgba()
        # Read as RGBX, the buffer goes to the JPEG encoder without a copy.
        image = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)
        packed = BytesIO()
        if format == "jpeg":
            image.save(packed, format, quality=90, subsampling=0)
        else:
            image.convert("RGB").save(packed, format)
        return packed.getvalue()
