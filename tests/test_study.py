import pytest

import booklens
from booklens.errors import StoreError

STUDY = """\ufeffplugins = ["few=rnn", "unigram"]
method = "attention"
folds = 2
seed = 3

[options]
attention.fits = 1
unigram.min-books = 7
svm-st.solver = "exact"

[options.few]
dimensions = 4
epochs = 2
encoder.epochs = 1
"""


def test_a_study_is_the_same_as_its_arguments(extracted):
    study = extracted / "booklens.toml"
    study.write_text(STUDY, encoding="utf-8", newline="\r\n")
    assert list(booklens.extract(extracted, isolate=False).modalities) == ["few", "unigram"]
    model = booklens.fuse(extracted).model
    assert (model.method.name, model.method.fits, model.plugins) == (
        "attention",
        1,
        ["few", "unigram"],
    )
    assert (model.recipes["few"].modality.epochs, model.encoding.parts["few"].encoder.epochs) == (
        2,
        1,
    )
    (result,) = booklens.evaluate(extracted, "svm-st", "unigram")

    study.write_text(STUDY.replace("dimensions = 4", "dimensions = 5"), encoding="utf-8")
    with pytest.raises(StoreError, match="few is out of date"):
        booklens.fuse(extracted)
    study.unlink()
    (same,) = booklens.evaluate(
        extracted, "svm-st", "unigram", options={"unigram.min_books": 7}, folds=2, seed=3
    )
    assert (result.probabilities == same.probabilities).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plugin = 'char5'", "Did you mean 'plugins'"),
        ("plugins = char5", "is not TOML"),
        ("seed = 'one'", "seed must be a whole number"),
        ("plugins = [1]", "a list of names"),
        ("[options]\nunigam.min_books = 2", "Did you mean 'unigram'"),
        ("[options]\nunigram.min_book = 2", "Did you mean 'min_books'"),
        ("[options]\nseed = 2", "Other settings go above it"),
    ],
)
def test_a_slip_is_named(small, text, message):
    (small / "booklens.toml").write_text(text)
    with pytest.raises(booklens.BooklensError, match=message):
        booklens.extract(small, isolate=False)
