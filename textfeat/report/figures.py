"""Matplotlib figures as SVG to set inside a page.

Text stays text, so the reader's fonts draw it and the writer's machine needs none.
"""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from textfeat.engine.compiled import Floats
from textfeat.report.wording import short

_Arguments = ParamSpec("_Arguments")

INK, GREY, PALE = "#1c2430", "#8b93a1", "#dfe3e8"
# Hues that stay apart for colour-blind readers, and are dark enough for text.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b2529a", "#a87800", "#5b4bc4", "#1596b5", "#8c3b2e")
WIDTH = 9.0  # inches: the page's column
ROW = 0.21  # inches: a label and the space under it

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": PALE,
    "figure.constrained_layout.use": True,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def chart(draw: Callable[_Arguments, Figure]) -> Callable[_Arguments, Markup]:
    """Makes a function that draws a Figure give its SVG. The URL of a mark becomes its tooltip."""

    @wraps(draw)
    def drawn(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> Markup:
        svg = io.BytesIO()
        own = _STYLE | {"svg.hashsalt": draw.__name__}  # for the same ids in every run
        with style.context(["default", own]), warnings.catch_warnings():
            # Such a glyph is measured as a square, which is right for Chinese.
            warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from", UserWarning)
            draw(*arguments, **options).savefig(svg, format="svg", metadata=_NO_METADATA)
        return _inline(svg.getvalue())

    return drawn


def new_axes(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    figure = Figure((width, height))
    return figure, figure.add_subplot()


def colour(index: int) -> str:
    """Classes past the last hue share grey."""
    return COLOURS[index] if 0 <= index < len(COLOURS) else GREY


def label_points(axes: Axes, points: Floats, names: Sequence[str], marks: Floats) -> None:
    """Name each point on a side free of names and `marks`, or not at all. Call it last."""
    axes.get_figure(root=True).draw_without_rendering()  # type: ignore[union-attr]
    taken = [Bbox([spot, spot]).padded(1) for spot in axes.transData.transform(marks)]
    for (x, y), name in zip(points, names, strict=True):
        label = axes.annotate(short(name, 24), (x, y), (0, 0), textcoords="offset points", size=8)
        label.set(in_layout=False, bbox={"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0.5})
        for side, offset in (
            ("left", (5, 2)),
            ("right", (-5, 2)),
            ("left", (5, -8)),
            ("right", (-5, -8)),
        ):
            label.set(horizontalalignment=side, position=offset)
            box = label.get_window_extent().padded(1.5)
            if not box.count_overlaps(taken) and axes.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                break
        else:
            label.remove()


def _inline(svg: bytes) -> Markup:
    """Without what only a file of its own needs, and scaled by the page."""
    root = ElementTree.fromstring(svg)
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
        element.tail = None
        if element.tag == "g":
            element.attrib.pop("id", None)
        elif element.tag == "a":
            ElementTree.SubElement(element, "title").text = element.attrib["href"]
            element.tag, element.attrib = "g", {}
        if element.tag not in ("text", "style"):
            element.text = None
    width = float(root.attrib["viewBox"].split()[2])
    root.attrib = {"viewBox": root.attrib["viewBox"], "style": f"max-width: {width * 1.4:.0f}px"}
    return Markup(ElementTree.tostring(root, encoding="unicode"))
