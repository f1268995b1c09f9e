"""Time `textstat`, `pos` and `topics` beside their plain libraries, in CPU seconds on one core.

Both sides get the cleaned text of the same evenly spaced books, and their imports and the loading
of dictionaries and pipelines are left out.
"""

import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import spacy
import textstat
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from gensim.utils import simple_preprocess
from threadpoolctl import threadpool_limits

import booklens
from booklens.arrays import evenly_spaced
from booklens_builtin.pos import PartsOfSpeech
from booklens_builtin.textstat_indices import Textstat
from booklens_builtin.topics import Topics
from harness import machine, parser_for

Work = Callable[[], object]


def seconds(work: Work) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def fresh(texts: list[str]) -> list[booklens.Book]:
    """Books that are cleaned, and not yet tokenised."""
    books = list(map(booklens.Book, texts))
    for book in books:
        assert book.text
    return books


def for_textstat(texts: list[str]) -> tuple[Work, Work]:
    def plain(text: str) -> None:
        textstat.coleman_liau_index(text)
        textstat.dale_chall_readability_score(text)
        textstat.spache_readability(text)
        textstat.linsear_write_formula(text, strict_upper=False)
        textstat.mcalpine_eflaw(text)
        textstat.difficult_words(text, unique=False)

    plain("It rained.")
    books = fresh(texts)
    return lambda: list(map(Textstat().extract, books)), lambda: list(map(plain, texts))


def for_pos(texts: list[str]) -> tuple[Work, Work]:
    """Plain spaCy tags every paragraph, without the components that tags do not need."""
    nlp = spacy.load(booklens.SpacyModel()._folder(), exclude=["ner", "lemmatizer"])

    def plain(text: str) -> tuple[Counter, Counter]:
        tags = [token.pos_ for doc in nlp.pipe(text.split("\n\n")) for token in doc]
        return Counter(tags), Counter(pairwise(tags))

    PartsOfSpeech().extract(booklens.Book("It rained."))
    books = fresh(texts)
    return lambda: list(map(PartsOfSpeech().extract, books)), lambda: list(map(plain, texts))


def for_topics(texts: list[str], passages: int) -> tuple[Work, Work]:
    """Plain gensim, with the same topics, passes and vocabulary size, on every passage."""
    modality, books = Topics(passages=passages), fresh(texts)

    def ours() -> None:
        modality.fitted = modality.corpus_fit().fit(books)
        modality.setup("cpu")
        list(map(modality.extract, books))

    def plain() -> None:
        size, cut = modality.words, []
        for words in map(simple_preprocess, texts):
            cut += [words[at : at + size] for at in range(0, len(words), size)]
        cut = [[word for word in words if word not in STOPWORDS] for words in cut]
        dictionary = Dictionary(cut)
        dictionary.filter_extremes(2, 0.5, modality.vocabulary)
        bags = list(map(dictionary.doc2bow, cut))
        settings = {"passes": modality.passes, "eval_every": None}
        LdaModel(bags, modality.topics, dictionary, **settings).inference(bags)

    return ours, plain


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--books", type=int, default=20, help="for pos, a tenth as many")
    arguments = parser.parse_args()
    records = booklens.Corpus(arguments.corpus).records
    texts = [records[at].source.open().text for at in evenly_spaced(len(records), arguments.books)]
    share_of_passages = Topics().passages * len(texts) // len(records)
    print(machine())
    for name, sample, prepare in (
        ("textstat", texts, for_textstat),
        ("pos", texts[5::10], for_pos),
        ("topics", texts, lambda texts: for_topics(texts, share_of_passages)),
    ):
        with threadpool_limits(1):
            ours, plain = map(seconds, prepare(sample))
        size = f"{len(sample)} books, {sum(len(text.split()) for text in sample):,} words"
        print(f"{name}, {size}: {ours:.2f} s, plain {plain:.2f} s, {plain / ours:.1f} times")


if __name__ == "__main__":
    main()
