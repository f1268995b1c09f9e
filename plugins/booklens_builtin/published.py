"""The published scores of `PAPER_2017` and `PAPER_2018`, and the experiment behind each."""

from collections.abc import Iterator

import booklens

_SCS = "sentic-concepts+sentic-scores"
_BOOK2VEC = "book2vec-dbow+book2vec-dmm"
_WORDS = "unigram,bigram,trigram"
_SKIPS = "skip-bigram,skip-trigram"
_CHARACTERS = "char3,char4,char5"
_HAND_CRAFTED = (
    f"{_WORDS},{_SKIPS},{_CHARACTERS},typed-ngrams,clausal,density,readability,sentiwordnet,{_SCS}"
)
_EVERYTHING = f"{_HAND_CRAFTED},{_BOOK2VEC},rnn"

# Row: inputs, then single-task F1, multitask F1 and MSE.
_TABLE_3 = {
    "Word bigram": ("bigram", 0.659, 0.685, 0.152),
    "2-skip bigram": ("skip-bigram", 0.645, 0.688, 0.156),
    "2-skip trigram": ("skip-trigram", 0.506, 0.680, 0.156),
    "Char 3-gram": ("char3", 0.669, 0.700, 0.155),
    "Char 4-gram": ("char4", 0.676, 0.689, 0.155),
    "Char 5-gram": ("char5", 0.683, 0.699, 0.154),
    "Typed beg-punct": ("typed-beg-punct", 0.621, 0.672, 0.151),
    "Typed mid-punct": ("typed-mid-punct", 0.598, 0.641, 0.151),
    "Typed end-punct": ("typed-end-punct", 0.626, 0.677, 0.151),
    "Typed mid-word": ("typed-mid-word", 0.653, 0.687, 0.156),
    "Typed whole-word": ("typed-whole-word", 0.658, 0.666, 0.154),
    "Typed multi-word": ("typed-multi-word", 0.607, 0.657, 0.154),
    "Typed prefix": ("typed-prefix", 0.624, 0.624, 0.154),
    "Typed space-prefix": ("typed-space-prefix", 0.589, 0.646, 0.155),
    "Typed suffix": ("typed-suffix", 0.624, 0.637, 0.154),
    "Typed space-suffix": ("typed-space-suffix", 0.626, 0.664, 0.154),
    "Clausal": ("clausal", 0.506, 0.558, 0.156),
    "Writing density (WR)": ("density", 0.605, 0.640, 0.156),
    "Readability (R)": ("readability", 0.506, 0.634, 0.144),
    "SentiWordNet": ("sentiwordnet", 0.582, 0.610, 0.156),
    "Sentic concepts and scores (SCS)": (_SCS, 0.657, 0.670, 0.155),
    "Google News word2vec": ("", 0.669, 0.692, 0.156),
    "Gutenberg word2vec": ("word2vec", 0.672, 0.673, 0.140),
    "Book2Vec (DBoW)": ("book2vec-dbow", 0.643, 0.654, 0.130),
    "Book2Vec (DMM)": ("book2vec-dmm", 0.686, 0.731, 0.142),
    "Book2Vec (DMC)": ("book2vec-dmc", 0.640, 0.674, 0.131),
    "Book2Vec (DBoW+DMC)": ("book2vec-dbow+book2vec-dmc", 0.647, 0.677, 0.131),
    "Book2Vec (DBoW+DMM)": (_BOOK2VEC, 0.695, 0.729, 0.142),
    "RNN": ("rnn", 0.529, 0.686, 0.125),
}
_TABLE_4 = {
    "Unigram, bigram": ("unigram,bigram", 0.660, 0.691, 0.150),
    "Unigram, bigram, trigram": (_WORDS, 0.660, 0.700, 0.149),
    "Char 3, 4, 5-gram": (_CHARACTERS, 0.682, 0.689, 0.153),
    "All typed n-grams": ("typed-ngrams", 0.663, 0.691, 0.144),
    "SCS, WR, typed mid-word": (f"{_SCS},density,typed-mid-word", 0.720, 0.710, 0.155),
    "SCS, Book2Vec": (f"{_SCS},{_BOOK2VEC}", 0.695, 0.731, 0.139),
    "R, Book2Vec": (f"readability,{_BOOK2VEC}", 0.695, 0.729, 0.139),
    "WR, Book2Vec": (f"density,{_BOOK2VEC}", 0.693, 0.726, 0.139),
    "Word n-grams, RNN": (f"{_WORDS},rnn", 0.691, 0.688, 0.125),
    "Skip-grams, RNN": (f"{_SKIPS},rnn", 0.689, 0.683, 0.125),
    "Typed n-grams, RNN": ("typed-ngrams,rnn", 0.689, 0.702, 0.125),
    "Char 3-gram, RNN": ("char3,rnn", 0.689, 0.688, 0.125),
    "Clausal, RNN": ("clausal,rnn", 0.689, 0.688, 0.125),
    "SCS, RNN": (f"{_SCS},rnn", 0.691, 0.688, 0.125),
    "WR, Book2Vec, RNN": (f"density,{_BOOK2VEC},rnn", 0.701, 0.735, 0.129),
    "SCS, WR, RNN": (f"{_SCS},density,rnn", 0.675, 0.696, 0.123),
    "All hand-crafted": (_HAND_CRAFTED, 0.670, 0.689, 0.148),
    "All hand-crafted and neural": (_EVERYTHING, 0.667, 0.712, 0.129),
}
# Row: inputs, then F1 in percent: the two SVMs without and with covers, and each network without
# and with the genre's vector.
_TABLE_1 = {
    "Bigram": ("bigram", "65.9 68.5 68.8 65.6 67.6 60.3 61.9 59.1 66.9 67.9 62.1 69.2 65.9 70.2"),
    "Clausal": ("clausal", "50.6 55.8 59.0 53.9 57.0 58.2 60.7 60.1 55.9 67.4 50.6 66.5 50.7 67.4"),
    "Readability": (
        "readability",
        "50.6 63.4 60.8 58.8 54.3 59.3 59.3 58.3 60.8 60.8 53.6 65.7 52.1 67.6",
    ),
    "RNN": ("rnn", "52.9 68.6 68.9 68.9 71.9 69.3 67.6 68.4 69.5 71.9 71.4 70.7 75.1 73.7"),
    "Book2Vec (DBoW+DMM)": (
        _BOOK2VEC,
        "69.5 72.9 69.5 72.9 66.1 65.4 64.4 63.9 61.9 66.5 68.7 68.2 70.5 73.4",
    ),
    "SCS, WR, typed n-grams": (
        f"{_SCS},density,typed-ngrams",
        "72.0 71.0 69.2 68.8 67.9 60.8 63.1 66.7 67.6 69.2 69.2 69.1 72.5 73.0",
    ),
    "WR, Book2Vec, RNN": (
        f"density,{_BOOK2VEC},rnn",
        "70.1 73.5 66.1 71.6 70.6 69.0 66.7 70.1 70.1 66.4 70.0 70.5 73.7 73.1",
    ),
    "All best hand-crafted, RNN": (
        _EVERYTHING,
        "66.7 71.2 69.3 72.2 68.1 67.4 66.6 65.7 50.6 50.6 69.8 70.6 70.2 75.4",
    ),
}
_NETWORKS = ("concatenation", "average-pooling", "bilinear", "attention", "genre-attention")


def _methods_2017(inputs: str) -> tuple[str, str, str]:
    """Alone, the RNN is its own classifier. All else goes to the SVMs and the elastic net."""
    if inputs == "rnn":
        return "gru-st", "gru-mt", "gru-regressor"
    return "svm-st", "svm-mt", "elastic-net"


def _cells_2017(rows: dict[str, tuple[str, float, float, float]]) -> Iterator[booklens.Cell]:
    for row, (inputs, *figures) in rows.items():
        plugins, methods = inputs.split(",") if inputs else [], _methods_2017(inputs)
        for column, method, figure in zip(("ST", "MT", "MSE"), methods, figures, strict=True):
            metric = "mse" if column == "MSE" else "weighted_f1"
            yield booklens.Cell(row, column, figure, method, plugins, metric=metric)


def _cells_2018() -> Iterator[booklens.Cell]:
    for row, (inputs, printed) in _TABLE_1.items():
        figures = (float(figure) / 100 for figure in printed.split())
        text, with_cover = inputs.split(","), [*inputs.split(","), "vgg"]
        for task, method in zip(("ST", "MT"), _methods_2017(inputs), strict=False):
            yield booklens.Cell(row, task, next(figures), method, text)
        for column, method in (("ST, covers", "svm-st"), ("MT, covers", "svm-mt")):
            yield booklens.Cell(row, column, next(figures), method, with_cover)
        for method in _NETWORKS:
            for column, concat in ((method, False), (f"{method} + genre", True)):
                options = {"concat_genre": concat, "use_ratings": False}
                yield booklens.Cell(row, column, next(figures), method, with_cover, options)


@booklens.hookimpl
def booklens_tables() -> list[booklens.Table]:
    genre = booklens.Cell(
        "Book2Vec (DBoW+DMM)", "genre", 0.693, "svm-st", [_BOOK2VEC], target="genre"
    )
    return [
        booklens.Table(
            "2017, Table 3",
            list(_cells_2017(_TABLE_3)),
            "The paper's Gutenberg word vectors come from 5,000 books, ours from the training set.",
        ),
        booklens.Table("2017, Table 4", list(_cells_2017(_TABLE_4))),
        booklens.Table("2017, section 7", [genre], "Telling the eight genres apart."),
        booklens.Table(
            "2018, Table 1",
            list(_cells_2018()),
            "The paper used covers in all columns but the first two. Where one modality is left "
            "without them, attention has nothing to weigh and `bilinear` refuses.",
        ),
    ]
