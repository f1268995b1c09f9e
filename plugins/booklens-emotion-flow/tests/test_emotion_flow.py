import numpy as np
import pytest

import booklens
from booklens.testing import check_method, check_modality
from booklens_emotion_flow import EmotionFlow, EmotionGru

LEXICON = "Terms of use.\r\n\r\nglad\tjoy\t1\r\nglad\tfear\t0\r\ndread\tfear\t1\r\n"


@pytest.fixture
def lexicon(tmp_path, monkeypatch):
    (tmp_path / "emolex.tsv").write_text(LEXICON, encoding="utf-8-sig")
    monkeypatch.setenv("NRC_EMOLEX", str(tmp_path / "emolex.tsv"))
    return tmp_path / "emolex.tsv"


def test_it_keeps_the_contracts(lexicon):
    check_modality(EmotionFlow(chunks=5))
    check_method(EmotionGru(epochs=10))


def test_each_chunk_has_its_sentences_mean_and_spread(lexicon):
    flow = EmotionFlow(chunks=2).extract(booklens.Book("Glad, glad. Calm. Dread! Glad dread."))
    steps = dict(zip(flow.names, flow.values.T.tolist(), strict=True))
    assert (steps["joy, mean"], steps["joy, spread"]) == ([1, 0.5], [1, 0.5])
    assert (steps["fear, mean"], steps["fear, spread"]) == ([0, 1], [0, 0])
    assert EmotionFlow().extract(booklens.Book("Glad.")).values.shape == (50, 20)


def test_nrclex_serves_without_a_file(monkeypatch):
    pytest.importorskip("nrclex", reason="Install the extra 'nrclex'.")
    monkeypatch.delenv("NRC_EMOLEX", raising=False)
    means = EmotionFlow().extract(booklens.Book("A murder.")).to_dict()
    assert (means["fear, mean"], means["joy, mean"]) == (1, 0)


def test_another_file_is_refused(tmp_path):
    (tmp_path / "other.txt").write_text("word,joy\nglad,1\n")
    with pytest.raises(booklens.ResourceError, match="word-level"):
        EmotionFlow(lexicon=tmp_path / "other.txt").extract(booklens.Book("Glad."))


@pytest.fixture
def arcs(tmp_path, lexicon):
    """Liked books go from dread to gladness, and the others the other way: only order tells."""
    random = np.random.default_rng(0)
    for number in range(60):
        label, shares = number % 2, np.linspace(0.1, 0.9, 120)
        moods = np.where(random.random(120) < (shares if label else shares[::-1]), "glad", "dread")
        places = random.choice(["at the door", "on the hill", "in the rain", "by the sea"], 120)
        lines = (
            f"She was {mood} {place} on day{n}."
            for n, (mood, place) in enumerate(zip(moods, places, strict=True))
        )
        folder = tmp_path / "arcs" / "fiction" / ("failure", "success")[label]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(" ".join(lines))
    booklens.extract(
        tmp_path / "arcs", "emotion-flow,unigram", options={"emotion-flow.chunks": 10}
    ).check()
    return tmp_path / "arcs"


def test_it_works_with_every_method(arcs):
    methods = [each.name for each in booklens.list_plugins().methods]
    aucs = {}
    for method in (
        each for each in methods if each not in ("elastic-net", "gru-regressor")
    ):  # no ratings
        fusion = booklens.fuse(arcs, method, "emotion-flow,unigram")
        aucs[method] = fusion.result.scores["auc"].value
    assert min(aucs.values()) > 0.9, aucs


def test_it_appears_in_explain_and_in_the_report(arcs, tmp_path):
    model = booklens.fuse(arcs, "attention", "emotion-flow,unigram").path
    booklens.explain(model, arcs, out=tmp_path / "explanation.html")
    assert "joy, mean" in (tmp_path / "explanation.html").read_text("utf-8")
    found = booklens.report(
        arcs / "fiction" / "success" / "1.txt", model, out=tmp_path / "a.html"
    ).assessment
    assert max(found.breakdown.contributions, key=lambda each: each.size).title == "Emotion flow"
    (curve,) = (each for each in found.curves if each.title == "Emotion flow")
    assert curve.lines["joy"][0] < curve.lines["joy"][-1]
    assert curve.lines["fear"][0] > curve.lines["fear"][-1]
