"""The `pos` modality and the shared parse, against plain spaCy."""

from collections import Counter
from itertools import pairwise

import pytest
import spacy

import booklens
from booklens import Book, SpacyModel
from booklens.extraction.extractor import Extractor
from booklens.plugin import parsing
from booklens_builtin.pos import PartsOfSpeech
from booklens_builtin.syntax import Clausal
from foreign import PARAGRAPHS

SENTENCES = [
    "The two mice were running to London, and Mary Shelley followed them.",
    '"Oh, is it not very late?" she asked.',
    "He paid $5 because they had eaten.",
]
TEXT = " ".join(SENTENCES)


@pytest.fixture(scope="module")
def plain(needs):
    needs("pos")
    nlp = spacy.load(SpacyModel()._folder())
    return list(nlp.pipe(SENTENCES))


def rates(value):
    return {name: rate for name, rate in value.to_dict().items() if rate}


def test_the_rates_are_those_of_spacys_tags(plain):
    tags = [[token.pos_ for token in doc] for doc in plain]
    singles = Counter(tag for sentence in tags for tag in sentence)
    pairs = Counter(" ".join(pair) for sentence in tags for pair in pairwise(sentence))
    expected = {name: n / each.total() for each in (singles, pairs) for name, n in each.items()}
    assert rates(PartsOfSpeech().extract(Book(TEXT))) == pytest.approx(expected)


def test_the_sample_spans_the_book_and_can_be_all_of_it(plain):
    book = Book("Dogs bark. " * 30 + "He smiled. " * 10)
    shares = [rates(PartsOfSpeech(sentences=n).extract(book))["PRON VERB"] for n in (2, 0)]
    assert shares == [1 / 4, 1 / 8]


def test_pos_and_clausal_share_one_parse(plain, monkeypatch):
    Clausal().extract(book := Book(TEXT))
    monkeypatch.delattr(parsing, "_pipeline")
    assert PartsOfSpeech().extract(book)


def test_a_parse_has_spacys_entities_and_lemmas_unless_they_are_declined(plain):
    def annotations(docs):
        entities = [(entity.text, entity.label_) for doc in docs for entity in doc.ents]
        return entities, [token.lemma_ for doc in docs for token in doc if token.lemma_]

    book = Book(TEXT)
    entities, lemmas = annotations(SpacyModel().parse(book, entities=False, lemmas=False))
    assert (entities, "mouse" in lemmas) == ([], False)
    entities, lemmas = annotations(SpacyModel().parse(book))
    assert (entities, lemmas) == annotations(plain)
    assert ("London", "GPE") in entities
    assert "mouse" in lemmas


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a real, tiny pipeline whose rules give these words their tags."""

    def install(name, tags):
        nlp = spacy.blank(name[:2])
        ruler = nlp.add_pipe("attribute_ruler")
        for word, tag in tags.items():
            ruler.add([[{"LOWER": word}]], {"POS": tag})
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").touch()
        nlp.to_disk(tmp_path / name / f"{name}-1.0.0")
        monkeypatch.syspath_prepend(tmp_path)
        return Extractor(PartsOfSpeech(model=name))

    return install


@pytest.mark.slow
def test_the_pipeline_decides_the_language(install, plain):
    books = [Book(PARAGRAPHS["de"]), Book(TEXT)]
    assert Extractor(PartsOfSpeech())(books)[0] is None
    german, english = install("de_tiny", {"müller": "NOUN", "stand": "VERB"})(books)
    assert (rates(german), english) == ({"NOUN": 0.5, "VERB": 0.5, "NOUN VERB": 1}, None)


@pytest.mark.slow
def test_a_pipeline_without_tags_is_an_error(install):
    (error,) = install("de_untagged", {"nirgends": "ADV"})([Book(PARAGRAPHS["de"])])
    assert "gives no parts of speech" in str(error)


@pytest.mark.parametrize("name", ["German", "de", "my/folder", ""])
def test_what_is_no_pipelines_name_is_refused(small, name):
    with pytest.raises(booklens.BooklensError, match="such as de_core_news_sm"):
        booklens.extract(small, "pos", options={"pos.model": name})
