import numpy as np

import booklens
from booklens.plugin.registry import registry
from booklens_builtin.embeddings import WordVectors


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
