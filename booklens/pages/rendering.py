"""Filling a template in. Whatever goes into it is escaped."""

from pathlib import Path
from typing import Any

import jinja2

_PAGES = Path(__file__).parent


def write_page(path: Path, template: str, **content: Any) -> None:
    loader = jinja2.FileSystemLoader([_PAGES / "templates", _PAGES])
    # A template is rendered once, so optimising it costs more than it saves.
    templates = jinja2.Environment(loader=loader, autoescape=True, optimized=False)
    html = templates.get_template(template).render(content)
    path.write_text(html, encoding="utf-8", errors="replace")
