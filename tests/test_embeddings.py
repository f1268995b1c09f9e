import numpy as np
import pytest
from gensim.models import KeyedVectors

import booklens
from booklens.plugin.registry import registry
from booklens_builtin.embeddings.words import WordVectors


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


@pytest.mark.parametrize("architecture", ["dbow", "dmm", "dmc"])
def test_book2vec_puts_a_new_book_beside_those_on_its_subject(architecture):
    random = np.random.default_rng(0)

    def book(topic):
        return booklens.Book(" ".join(f"t{topic}w{word}" for word in random.integers(0, 900, 6000)))

    modality = registry().modalities[f"book2vec-{architecture}"].configured({"dimensions": 8})
    modality.fitted = modality.corpus_fit().fit([book(number % 3) for number in range(24)])
    modality.setup("cpu")
    vectors = np.array([modality.extract(book(topic)).values for topic in (0, 1, 2, 0, 1, 2)])
    distances = np.linalg.norm(vectors[:3, None] - vectors[None, 3:], axis=2)
    assert distances.argmin(1).tolist() == [0, 1, 2]
