from dataclasses import replace

import numpy as np
import pytest
import textstat

import booklens
from booklens.plugin.registry import registry
from booklens_builtin.style import TextCounts, syllables

TEXTSTAT = {
    "Gunning fog index": textstat.gunning_fog,
    "Flesch reading ease": textstat.flesch_reading_ease,
    "Flesch-Kincaid grade": textstat.flesch_kincaid_grade,
    "RIX": textstat.rix,
    "LIX": textstat.lix,
    "automated readability index": textstat.automated_readability_index,
    "SMOG index": textstat.smog_index,
}


def values(name, text):
    return registry().modalities[name].extract(booklens.Book(text)).to_dict()


@pytest.fixture
def cmudict():
    if not booklens.NltkCorpus("cmudict").is_present():
        pytest.skip("textstat needs nltk's cmudict: python -m nltk.downloader cmudict")


@pytest.fixture
def novel(goodreads):
    return next(record for record in goodreads if record.id == "1342").source.open()


def test_density_on_a_worked_example():
    assert values("density", 'I said NO! Why not?\n\n* * *\n\n"No," I said.') == pytest.approx(
        {
            "words": 8,
            "characters": 33,
            "sentences": 3,
            "paragraphs": 2,
            "upper-case words": 1,
            "exclamation marks": 1,
            "question marks": 1,
            "characters a word": 20 / 8,
            "characters a sentence": 11,
            "words a sentence": 8 / 3,
            "sentences a paragraph": 1.5,
            "lexical diversity": 5 / 8,
        }
    )


def test_without_words_the_ratios_are_undefined():
    assert np.isnan(list(values("readability", "* * *").values())).all()
    assert np.isnan(values("density", "* * *")["words a sentence"])


def test_on_plain_sentences_the_indices_are_textstats(cmudict):
    text = "The captain walked slowly to the little table. His astonishing companion made no reply."
    ours = values("readability", text)
    # textstat counts punctuation among the characters: here two full stops in 14 words.
    ours["automated readability index"] += 4.71 * 2 / 14
    assert ours == pytest.approx({name: index(text) for name, index in TEXTSTAT.items()})


def test_on_a_novel_three_counts_explain_the_difference_from_textstat(cmudict, novel):
    text = novel.text.replace("--", " ")  # textstat would make one word of those around a dash
    ours = TextCounts.of(booklens.Book(text))
    theirs = replace(
        ours,
        sentences=textstat.sentence_count(text),  # it ends one at "Mr." and drops short ones
        characters=textstat.char_count(text),  # with punctuation
    )
    expected = {name: index(text) for name, index in TEXTSTAT.items()}
    familiar_left_out = textstat.difficult_words(text, syllable_threshold=3, unique=False)
    found = theirs.indices()
    found["Gunning fog index"] = replace(theirs, hard_words=familiar_left_out).indices()[
        "Gunning fog index"
    ]
    assert found == pytest.approx(expected, rel=0.025)


def test_syllables_agree_with_a_pronouncing_dictionary(cmudict, novel):
    from nltk.corpus import cmudict as reader

    spoken = reader.dict()
    known = {word: count for word, count in novel.word_counts.items() if word in spoken}
    right = [
        syllables(word) in {sum(sound[-1].isdigit() for sound in way) for way in spoken[word]}
        for word in known
    ]
    assert np.average(right, weights=list(known.values())) > 0.98


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’"])
def test_speech_is_the_same_in_any_quotation_marks(marks):
    text = "<Don't go,> said the girls' aunt--<not yet.>\n\n<And so on\n\nHe left 'em there."
    book = booklens.Book(text.replace("<", marks[0]).replace(">", marks[1]))
    assert registry().modalities["prose"].extract(book).to_dict()["share of speech"] == 7 / 15


def test_the_range_of_words_does_not_depend_on_length():
    cycle = " ".join(f"w{number}" for number in range(250)) + " "
    for times in (4, 9, 40):
        figures = registry().modalities["prose"].extract(booklens.Book(cycle * times)).to_dict()
        assert figures["different words in 1,000"] == 250
