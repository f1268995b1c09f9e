import pytest
from hypothesis import given
from hypothesis import strategies as st

from booklens import Book, keys_of


def test_tokens_keep_punctuation_and_one_letter_words():
    book = Book("\"I can't--a well-known Café owes £1,000.50...\" 'Tis the boys'.")
    assert list(book.tokens) == (
        [
            '"',
            "i",
            "can't",
            "--",
            "a",
            "well-known",
            "café",
            "owes",
            "£",
            "1,000.50",
            "...",
            '"',
            "'",
            "tis",
            "the",
            "boys",
            "'",
            ".",
        ]
    )
    assert book.words[:4] == ["i", "can't", "a", "well-known"]


@pytest.mark.parametrize(
    "sentences",
    [
        ['"Stop!" she said.', '"Why?"'],
        ['"Stop!" Ada cried.', "Nobody did."],
        ['"Stop!" Mr. Wells cried.', "Nobody did."],
        ["Mr. H. G. Wells came at 3.30.", "So did I.", "Dr. Moreau did not."],
        ["'I don't know,' he said.", "'Isn't it the boys' boat?'", "It was."],
        ["It was late... and dark.", "(Very dark.)", "Who knew?!", "Nobody."],
        ['"Go away."', "He said nothing."],
        ['"Is it far?" Aunt Edda asked.', '"Run!" Tobin yelled.', '"Why?" I snapped.'],
        ["'Run!' Dr. H. Wells hissed.", "'Where to--' Ada gasped."],
        ['"Run!"', "Tobin turned away.", '"Who is it?"', "Nobody answered."],
        ['"Why?"', "She said no more.", '"Well?"', "Tobin said nothing."],
        ['"I only--"', "She stopped."],
        ["She lived at No. 9 until 6 a.m. Monday.", "No.", "Nine, from Jan. 5 on."],
        ["We left at 6 P.M.", "Tobin stayed in the U.S.", "He joined the U.S. Navy."],
        ["It was Plan B.", "Then came others, e.g. The Weir, on Baker St.", "It failed."],
        ['"The thing is... I lost the key."', "It was... Tobin.", "He waited...", "Rain fell."],
        ["they left the weir.", "did it rain?", "mr. h. wells came at 6 a.m. sharp.", "i hid."],
        ['"stop!" she said.', '"why?" asked the boy.', '"go!"', "it was late... and dark."],
        ["It weighed 9 lbs. and more."],
        ["I had 9 lbs. and more."],
        ["they left.", "I ran.", "nobody came.", "I hid.", "she sat."],
        ['" Is it far ? " she asked.', '" Run ! " Tobin yelled.', '" A mile. "', "He sat."],
        ['"I meant to ... "', "She stopped.", '"Go on. "'],
        ["'The boys' boat is ... '", "She stopped.", "' Go on, ' he said."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert Book(" ".join(sentences)).sentences == sentences


def test_a_paragraph_ends_a_sentence():
    assert Book("CHAPTER I\n\nIt rained").sentences == ["CHAPTER I", "It rained"]


def test_an_opening_is_the_first_sentences():
    book = Book("One. Two!\n\nThree? Four.", title="Count")
    assert book.opening(3).text == "One. Two!\n\nThree?"
    assert book.opening(4).text == book.opening(99).text == book.text
    assert book.opening(1).title == "Count"


@given(st.text() | st.text("ab A.!?\"' \n-İ"))
def test_tokens_and_sentences_lose_nothing(text):
    book = Book(text)
    assert "".join("".join(book.sentences).split()) == "".join(book.text.split())
    assert len("".join(book.tokens)) == len("".join(book.text.split()))
    assert book.tokens.keys.tolist() == keys_of(book.tokens).tolist()
