import numpy as np
import pytest

pytest.importorskip("gensim", reason="gensim has no wheel for Python 3.14 or later.")

from gensim.models import Doc2Vec, KeyedVectors, Word2Vec
from gensim.models.doc2vec import TaggedDocument

import booklens
from booklens.plugin.registry import registry
from booklens_builtin.embeddings.documents import ARCHITECTURES
from booklens_builtin.embeddings.negative_sampling import Batch, Embeddings, train_batch
from booklens_builtin.embeddings.training import Sampler
from booklens_builtin.embeddings.words import CBOW, WordVectors

VARIANTS = {"cbow": CBOW, **{name: variant for name, (_, variant) in ARCHITECTURES.items()}}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_updates_match_gensims_without_randomness(variant):
    random, rate, negative = np.random.default_rng(0), 0.05, 7
    text = [str(word) for word in random.integers(30, size=300)]
    settings = {"vector_size": 20, "window": variant.window or 1, "min_count": 1, "workers": 1}
    settings |= {"negative": 1, "sample": 0, "shrink_windows": False}
    if variant.has_books:
        dm = {"dm": int(variant.window > 0), "dm_mean": 1, "dm_concat": int(variant.concatenates)}
        model, corpus = Doc2Vec(**settings, **dm), [TaggedDocument(text, [0])]
    else:
        model, corpus = Word2Vec(**settings), [text]
    model.build_vocab(corpus)
    model.cum_table[:negative], model.cum_table[negative:] = 0, 2**31 - 1
    books = model.dv.vectors if variant.has_books else np.empty((0, 20), np.float32)
    theirs = Embeddings(books, model.wv.vectors, model.syn1neg)
    for table in theirs:
        table[:] = random.normal(0, 0.2, table.shape)
    if variant.concatenates:  # gensim pads the ends with a word of its own, and we with zeros
        model.wv.vectors_lockf = np.ones(len(model.wv), np.float32)
        padding = model.wv.key_to_index["\0"]
        model.wv.vectors[padding] = model.wv.vectors_lockf[padding] = 0
    before, ours = (Embeddings(*(table.copy() for table in theirs)) for _ in range(2))

    model.train(corpus, total_examples=1, epochs=1, start_alpha=rate, end_alpha=rate)
    words = np.array([model.wv.key_to_index[word] for word in text], np.int32)
    windows, chunks = np.full(300, variant.window, np.int16), np.array([[0, 300, 0, 0]])
    negatives = np.full((300, 1), negative, np.int32)
    train_batch(ours, Batch(words, windows, chunks, np.float32([rate]), negatives), True)
    assert np.linalg.norm(theirs.output - before.output) > 0.5
    for start, own, wanted in zip(before, ours, theirs, strict=True):
        # gensim reads its sigmoid from a table, which is off by up to 0.01.
        assert np.linalg.norm(own - wanted) <= 0.05 * np.linalg.norm(wanted - start)


def test_subsampling_and_negative_samples_match_gensims():
    counts, random = np.array([50_000, 5_000, 500, 50]), np.random.default_rng(0)
    model = Word2Vec(min_count=1, sample=CBOW.sample)
    model.build_vocab_from_freq(dict(enumerate(counts.tolist())))
    sampler = Sampler(CBOW, np.arange(4, dtype=np.uint64), counts)
    batch = sampler.batch({0: np.tile(np.arange(-1, 4), 20_000)}, (0, 1), random)
    kept, drawn = model.wv.expandos["sample_int"] / 2**32, np.diff(model.cum_table, prepend=0)
    np.testing.assert_allclose(np.bincount(batch.words) / 20_000, kept, atol=0.01)
    negatives = np.bincount(batch.negatives.ravel()) / batch.negatives.size
    np.testing.assert_allclose(negatives, drawn / drawn.sum(), atol=0.01)
    assert set(batch.windows) == {1, 2, 3, 4, 5}


def test_a_sentence_is_the_mean_of_its_known_words():
    keys = booklens.keys_of(["rain", "fell", "."])
    order, rnn = np.argsort(keys), registry().modalities["rnn"]
    rnn.fitted = {"keys": keys[order], "vectors": np.array([[3, 0], [0, 6], [0, 0]])[order]}
    rnn.setup("cpu")
    steps = rnn.extract(booklens.Book("Rain fell softly. Unknown! Rain, rain")).values
    np.testing.assert_allclose(steps, [[1, 2], [3, 0]])
    assert rnn.extract(booklens.Book("Unknown")) is None


def test_word_vectors_learn_from_the_end_of_a_long_book():
    random = np.random.default_rng(0)
    words = [[f"{topic}{number}" for number in range(300)] for topic in ("start", "sea", "farm")]
    text = " ".join(" ".join(random.choice(topic, 40_000)) for topic in words)
    state = WordVectors(dimensions=16).fit([booklens.Book(text)])
    rows = booklens.Vocabulary(state["keys"]).positions(
        booklens.keys_of(["farm1", "farm2", "sea1"])
    )
    one, same, other = (row / np.linalg.norm(row) for row in state["vectors"][rows].astype(float))
    assert one @ same > max(0.9, one @ other + 0.2)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_a_pretrained_file_is_shared_and_its_change_is_noticed(small, tmp_path, name):
    def extracted_with(rows):
        vectors = KeyedVectors(2)
        vectors.add_vectors(["Ship", "ship", "storm"], np.array(rows, np.float32))
        vectors.save_word2vec_format(str(tmp_path / name), binary=name.endswith("bin"))
        options = {"word2vec.file": tmp_path / name, "rnn.file": tmp_path / name}
        return booklens.extract(small, "word2vec,rnn", options=options, isolate=False).store

    (small / "books" / "book-000.txt").write_text("The ship, the ship. A storm and a ship!")
    store = extracted_with([[4, 0], [9, 9], [0, 8]])
    np.testing.assert_allclose(store.read("book-000")["word2vec"].feature.values, [3, 2])
    np.testing.assert_allclose(store.read("book-000")["rnn"].feature.values, [[4, 0], [2, 4]])
    (fit,) = (store.folder / "fitted").iterdir()
    assert store.read_fit(fit.stem)["books"] == []
    store = extracted_with([[8, 0], [9, 9], [0, 8]])
    np.testing.assert_allclose(store.read("book-000")["word2vec"].feature.values, [6, 2])


@pytest.mark.parametrize("variant", ["dbow", "dmm", "dmc"])
def test_book2vec_puts_a_new_book_beside_those_on_its_subject(variant):
    random = np.random.default_rng(0)

    def book(topic):
        return booklens.Book(" ".join(f"t{topic}w{word}" for word in random.integers(0, 900, 6000)))

    modality = registry().modalities[f"book2vec-{variant}"].configured({"dimensions": 8})
    modality.fitted = modality.corpus_fit().fit([book(number % 3) for number in range(24)])
    modality.setup("cpu")
    vectors = np.array([modality.extract(book(topic)).values for topic in (0, 1, 2, 0, 1, 2)])
    distances = np.linalg.norm(vectors[:3, None] - vectors[None, 3:], axis=2)
    assert distances.argmin(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_words_cut_within_a_character_cost_only_themselves(tmp_path, name):
    rows = {b"caf\xc3": [9, 9], b"caf\xc4": [7, 7], b"caf": [1, 2], "été".encode(): [3, 4]}
    lines = [
        word + b" " + (np.float32(row).tobytes() if ".bin" in name else b"%d %d" % tuple(row))
        for word, row in rows.items()
    ]
    (tmp_path / name).write_bytes(b"\n".join([b"4 2", *lines, b""]))
    state = WordVectors(file=tmp_path / name).fit([])
    found = booklens.Vocabulary(state["keys"]).positions(booklens.keys_of(["caf", "été", "none"]))
    assert state["vectors"][found[:2]].tolist() == [[1, 2], [3, 4]]
    assert found[2] < 0
