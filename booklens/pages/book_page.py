"""The page that `booklens report` writes."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from booklens.assessment.assessment import Assessment
from booklens.model.model import Model
from booklens.pages import drawing, wording
from booklens.pages.rendering import write_page

_PASSAGES_SHOWN = 2


def write_book_page(path: Path, model: Model, new: Assessment, old: Assessment | None) -> None:
    write_page(
        path,
        "report.html",
        model=model,
        model_name=Path(model.name).name,  # its folder is no business of the page's readers
        profile=model.profile,
        new=new,
        old=old,
        verdict=new.verdict,
        outcome=wording.Outcome.of(model.target, new.verdict),
        word_count=int(new.book.tokens.is_word.sum()),
        pushes=_pushes(new),
        changes=old and _changes(new, old),
        standings=_beside(new.standings, old.standings if old else [], "measure"),
        curves=_beside(new.curves, old.curves if old else [], "title"),
        passages=_passages(new),
        drawing=drawing,
        wording=wording,
    )


def _beside(new: list[Any], old: list[Any], key: str) -> list[tuple[Any, Any]]:
    earlier = {getattr(each, key): each for each in old}
    return [(each, earlier.get(getattr(each, key))) for each in new]


def _pushes(assessment: Assessment) -> dict[str, int]:
    """Each push in whole points, by title, the most helpful first."""
    if (found := assessment.breakdown) is None:
        return {}
    total = wording.in_100(assessment.chance) - wording.in_100(found.start)
    points = wording.whole_points([push.size for push in found.pushes], total)
    pairs = zip((push.title for push in found.pushes), points, strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def _changes(new: Assessment, old: Assessment) -> dict[str, Any]:
    now, before = (Counter(each.book.paragraphs) for each in (new, old))
    habits = {each.text: each for each in [*(old.words or []), *old.phrases]}
    current = {each.text for each in [*(new.words or []), *new.phrases]}
    return {
        "is_same": new.book.text == old.book.text,
        "words": int(old.book.tokens.is_word.sum()),
        "kept": (now & before).total(),
        "added": (now - before).total(),
        "removed": (before - now).total(),
        "pushes": _pushes(old),
        "habits_gone": [text for text in habits if text not in current],
        "habits_new": sorted(current - set(habits)),
    }


def _passages(assessment: Assessment) -> dict[str, list[tuple[str, str]]]:
    if (rated := assessment.passages) is None:
        return {}
    order, sections = np.argsort(-rated.scores, kind="stable"), assessment.sections
    shown = min(_PASSAGES_SHOWN, len(order) // 6)

    def place(at: int) -> str:
        way = f"{rated.middles[at] / sections.bounds[-1]:.0%} of the way through"
        chapter = wording.shortened(sections.title_at(rated.middles[at]), 60)
        return f"{chapter} · {way}" if sections.are_chapters else way

    return {
        name: [(place(at), wording.shortened(rated.texts[at], 2500)) for at in rows[:shown]]
        for name, rows in (("highest", order), ("lowest", order[::-1]))
    }
