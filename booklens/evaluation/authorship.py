"""Whether a score is for new authors, for known ones, or for authors that cannot be told."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from booklens.corpus.authors import Authors
from booklens.errors import counted


@dataclass(frozen=True)
class Authorship:
    """The scored books, by whether their model was trained on another book by their author."""

    new: int = 0
    known: int = 0
    unknown: int = 0

    @classmethod
    def of(cls, splits: Iterable[tuple[Authors, Authors]]) -> Authorship:
        """From the authors of each split's training books and of its scored books."""
        new = known = unknown = 0
        for train, scored in splits:
            seen = {key for keys in train for key in keys}
            # Where most training books name nobody, any author may be among them.
            can_tell = 2 * sum(map(bool, train)) > len(train)
            for keys in scored:
                if seen.intersection(keys):
                    known += 1
                elif keys and can_tell:
                    new += 1
                else:
                    unknown += 1
        return cls(new, known, unknown)

    def __str__(self) -> str:
        books = self.new + self.known + self.unknown
        if self.new == books:
            return "The scores are for new authors: none of them wrote a training book."
        if self.known == books:
            return "The scores are for known authors: each of them also wrote a training book."
        if self.unknown == books:
            return (
                "The scores are for authors that booklens cannot tell, and may reward recognising "
                "them. Name them in a column 'author'."
            )
        parts = {
            "known authors, who also wrote training books": self.known,
            "new authors": self.new,
            "authors that booklens cannot tell": self.unknown,
        }
        shares = "; ".join(f"{count:,} by {who}" for who, count in parts.items() if count)
        return f"The scores are for {counted(books, 'book')}: {shares}."
