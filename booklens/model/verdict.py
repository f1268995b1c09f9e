"""What a model says of one book."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Verdict:
    """What a model says of one file. For a book that it cannot judge there is only a `reason`.

    Attributes:
        path: the book's file.
        probability: of yes, such as "liked"; of named classes, that of the one predicted. None in
            a regression.
        predicted: 1 or 0 for yes or no, a class's name, or a regression's number.
        rating: the expected rating, or the number of any other numeric outcome.
        rating_interval: its 95% prediction interval.
        genre: the one given or, if `genre_inferred`, the likeliest.
        genre_inferred: whether the model told the genre from the book.
        genre_probabilities: if no genre was given, the weights with which the genres are averaged.
        base_rate: the share of the genre's training books that had the outcome. In a regression,
            their mean, on the scale of the scores.
        flags: reasons to trust the numbers less.
        reason: why there is no prediction.
        probabilities: of named classes, each one's.
    """

    path: str
    probability: float | None = None
    predicted: int | str | float | None = None
    rating: float | None = None
    rating_interval: list[float] | None = None
    genre: str | None = None
    genre_inferred: bool = False
    genre_probabilities: dict[str, float] | None = None
    base_rate: float | None = None
    flags: list[str] = field(default_factory=list)
    reason: str | None = None
    probabilities: dict[str, float] | None = None
