"""An option means the same by every road."""

import re

import pytest

import booklens
from booklens.errors import StoreError, UsageError
from booklens.loading.options import OptionRouter


class Scaled(booklens.Standardise):
    name = "scaled"
    size = booklens.Option(1, least=1)
    gain = booklens.Option(1)


class Sized(booklens.Modality):
    """It shares `size` with its encoder."""

    name = "sized"
    size = booklens.Option(1, least=1)
    skip = booklens.Option(0)

    def extract(self, book) -> booklens.Vector:
        return booklens.Vector({"share": book.tokens.among(["wild", "golden"]).mean()})

    def encoder(self):
        return Scaled()


def by_python(corpus, options, cli):
    booklens.extract(corpus, "sized", options=options, isolate=False)
    return booklens.fuse(corpus, "svm-st", "sized", options=options, final=True).model


def by_command_line(corpus, options, cli):
    sets = [word for pair in options.items() for word in ("--set", "{}={}".format(*pair))]
    cli("extract", corpus, "--plugins", "sized", "--no-workers", *sets)
    cli("fuse", corpus, "--method", "svm-st", "--final", "--out", corpus / "m.booklens", *sets)
    return booklens.load_model(corpus / "m.booklens")


def by_file(corpus, options, cli):
    lines = (f"{key} = {value!r}" for key, value in options.items())
    (corpus / "booklens.toml").write_text("\n".join(["[options]", *lines]))
    return by_python(corpus, None, cli)


def by_estimator(corpus, options, cli):
    books = booklens.Corpus(corpus).to_frame()
    return booklens.BookClassifier("sized", "svm-st", options).fit(books, books.label).model_


@pytest.mark.parametrize("road", [by_python, by_command_line, by_file, by_estimator])
@pytest.mark.parametrize(
    ("options", "modality", "encoder"),
    [
        ({"sized.skip": 2, "sized.gain": 3}, {"size": 1, "skip": 2}, {"size": 1, "gain": 3}),
        ({"sized.size": 4}, {"size": 4, "skip": 0}, {"size": 4, "gain": 1}),
        ({"sized.modality.size": 5}, {"size": 5, "skip": 0}, {"size": 1, "gain": 1}),
        (
            {"sized.encoder.size": 6, "sized.size": 4},
            {"size": 4, "skip": 0},
            {"size": 6, "gain": 1},
        ),
    ],
)
def test_every_road_sets_the_same(small, cli, road, options, modality, encoder):
    booklens.register(Sized)
    model = road(small, {**options, "svm-st.solver": "exact"}, cli)
    assert model.recipes["sized"].modality.options == modality
    assert model.encoding.parts["sized"].encoder.options == encoder
    assert model.method.solver == "exact"


def test_fuse_needs_features_that_were_made_with_the_modalitys_options(small, caplog):
    booklens.extract(small, Sized, isolate=False)
    for key in ("sized.skip", "sized.modality.size"):
        with pytest.raises(StoreError, match=r"out of date.*--set sized\.s(kip|ize)=2"):
            booklens.fuse(small, options={key: 2}, final=True)
    model = booklens.fuse(small, options={"sized.size": 2}, final=True).model
    assert model.encoding.parts["sized"].encoder.size == 2
    assert "both sized and its encoder" in caplog.text


def test_extract_says_when_an_option_is_not_its_own(small, caplog):
    booklens.extract(small, "unigram", options={"unigram.min_books": 2}, isolate=False)
    assert "unigram.min_books changes no stored feature" in caplog.text


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sized.gian", 1, "Did you mean 'gain'"),
        ("sized.modality.gain", 1, "Unknown option of sized"),
        ("sized.encoder.skip", 1, "Unknown option of sized"),
        ("sized.encoder.size", 0, "at least 1"),
        ("size", 1, "has no NAME"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(key, value, message):
    with pytest.raises(UsageError, match=message):
        OptionRouter({key: value}).route("sized", Sized())


def test_the_estimators_take_a_hyphen_as_the_commands_do():
    features = booklens.BookFeatures("unigram", {"unigram.min-books": 1}).fit(
        ["A ship.", "A rose."]
    )
    assert "unigram:rose" in features.get_feature_names_out()


def test_a_dataframes_advice_is_a_call_that_mends_it(small):
    corpus = booklens.Corpus(booklens.Corpus(small).to_frame(), folder=small)
    booklens.extract(corpus, Sized, isolate=False)
    with pytest.raises(StoreError) as refusal:
        booklens.fuse(corpus, options={"sized.skip": 2}, final=True)
    eval(re.search(r"Run (booklens\.extract\(.*\))\.", str(refusal.value))[1])
    assert booklens.fuse(corpus, options={"sized.skip": 2}, final=True).model.plugins == ["sized"]
