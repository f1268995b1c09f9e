"""What changed since an earlier draft."""

from collections import Counter
from typing import Any

from booklens.pages.report.assessment import Assessment
from booklens.targets.wording import Wording


def changes(new: Assessment, old: Assessment, wording: Wording) -> dict[str, Any]:
    now, before = (Counter(each.book.paragraphs) for each in (new, old))
    points, earlier = (
        each.breakdown.points(wording) if each.breakdown else {} for each in (new, old)
    )
    overused, were = ([o.text for o in [*(each.words or []), *each.phrases]] for each in (new, old))
    return {
        "is_same": new.book.text == old.book.text,
        "earlier_class": wording.earlier(vars(old.verdict)),
        "kept": (now & before).total(),
        "added": (now - before).total(),
        "removed": (before - now).total(),
        "contributions": [
            (title, earlier.get(title, 0), size)
            for title, size in points.items()
            if size != earlier.get(title, 0)
        ],
        "no_longer_overused": [text for text in were if text not in overused],
        "newly_overused": sorted(set(overused) - set(were)),
    }
