"""One self-contained HTML file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from textfeat.errors import UsageError
from textfeat.report import wording
from textfeat.report.figures import colour
from textfeat.store.atomic import check_output, is_stream, replacing
from textfeat.store.tables import printable


@dataclass(frozen=True)
class Page:
    finding: list[str]  # what the page opens with: a headline, then a paragraph each
    html: str = field(repr=False)
    sources: tuple[Path, ...] = field(default=(), repr=False)

    @classmethod
    def of(
        cls,
        template: str,
        title: str,
        finding: Sequence[str],
        sources: Sequence[Path] = (),
        **values: Any,
    ) -> "Page":
        """Fill in a template that extends page.html."""
        finding = list(filter(None, finding))
        html = _TEMPLATES.get_template(template).render(title=title, finding=finding, **values)
        return cls(finding, html, tuple(sources))

    def with_origin(self, line: str) -> "Page":
        """With a line under the finding that says how the page was made."""
        aside = Markup('<p class="aside">{}</p>\n</header>').format(printable(line))
        return replace(self, html=self.html.replace("</header>", aside, 1))

    def save(self, path: str | os.PathLike[str]) -> None:
        check_page_path(Path(path))
        check_output(path, self.sources)
        with replacing(path) as file:
            file.write(self.html.encode())


def check_page_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") and not is_stream(path):
        raise UsageError(f"{path}: the name of a report must end in .html.")


def _visible(value: object) -> object:
    """Escaping leaves control characters, and one of those can turn a whole line around."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return value


_TEMPLATES = Environment(
    loader=PackageLoader("textfeat.report"),
    autoescape=True,
    finalize=_visible,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"colour": colour, "version": version("textfeat"), "zip": zip}
_TEMPLATES.filters |= {
    "counted": wording.counted,
    "method": wording.method,
    "percent": wording.percent,
    "probability": wording.probability,
    "series": wording.series,
    "short": wording.short,
}
