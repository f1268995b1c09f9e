import numpy as np
import pytest

import booklens
from booklens.plugin.registry import registry


def extract(name, text, **options):
    return registry().modalities[name].configured(options).extract(booklens.Book(text))


def test_sentiwordnet_on_a_worked_example(needs):
    needs("sentiwordnet")
    from nltk.corpus import sentiwordnet

    def mean_scores(*senses):
        found = map(sentiwordnet.senti_synset, senses)
        return np.mean([(s.pos_score(), s.neg_score(), s.obj_score()) for s in found], axis=0)

    first = [*mean_scores("happy.a.01", "dog.n.01", "see.v.01"), 1, 1, 1, 0]
    third = [*mean_scores("die.v.01", "sadly.r.01"), 0, 1, 0, 1]
    steps = extract("sentiwordnet", "The happy dogs saw it. It was I! He died sadly.", sentences=2)
    np.testing.assert_allclose(
        steps.values, [np.mean([first, [0, 0, 1, 0, 0, 0, 0]], 0), third], atol=1e-6
    )
    assert steps.names[:4] == ["positive", "negative", "neutral", "nouns"]


def test_the_arc_tells_a_rise_from_a_fall():
    encoder = registry().modalities["sentiwordnet"].encoder()
    rise, fall = (booklens.Sequence([[a], [b]], ["mood"]) for a, b in ((0, 1), (1, 0)))
    rows = np.sign(encoder.fit_transform([rise, fall], None, 0))
    assert dict(zip(encoder.state["names"], rows[0], strict=True)) == {
        "mood, mean": 0,
        "mood, spread": 0,
        **{f"mood, part {part}": sign for part, sign in enumerate((-1, -1, 0, 1, 1), start=1)},
    }


def test_sentic_concepts_and_scores(needs):
    needs("sentic-concepts")
    from senticnet.senticnet import SenticNet

    concepts = extract(
        "sentic-concepts", "Back to school, back to school: he abandons fun."
    ).to_dict()
    assert concepts.items() >= {"back to school": 1, "fun": 1, "abandon": 1}.items()
    assert "back to school" not in extract("sentic-concepts", "Back. To school.").to_dict()

    net, words = SenticNet(), ["joy", "joy", "grief"]
    scores = extract("sentic-scores", ", ".join(words)).to_dict()
    assert scores["polarity"] == pytest.approx(
        np.mean([float(net.polarity_value(w)) for w in words])
    )
    for name in ("introspection", "temper", "attitude", "sensitivity"):
        assert scores[name] == pytest.approx(np.mean([float(net.sentics(w)[name]) for w in words]))
    assert np.isnan(extract("sentic-scores", "Xqz.").values).all()
