import json

import pytest

import booklens
from booklens.errors import UsageError
from helpers import edit_manifest, slow, store_contents


def extracted_counts(*arguments, **options):
    done = booklens.extract(*arguments, isolate=False, **options)
    assert not done.failures
    return {name: tally.extracted for name, tally in done.modalities.items()}


def test_only_what_changed_is_extracted_again(small):
    assert extracted_counts(small, "unigram") == {"unigram": 12}
    assert extracted_counts(small, "unigram,char5") == {"unigram": 0, "char5": 12}
    edit_manifest(small, lambda row: {**row, "rating": 1, "genre": "other", "title": "New"})
    moved = small.rename(small.with_name("moved"))
    assert extracted_counts(moved, "unigram,char5") == {"unigram": 0, "char5": 0}
    (moved / "books" / "book-003.txt").write_text("Another story altogether.")
    assert extracted_counts(moved, "unigram,char5") == {"unigram": 1, "char5": 1}
    assert extracted_counts(moved, "unigram", max_sentences=5) == {"unigram": 12}


def test_a_variant_has_its_own_name_and_options(small):
    options = {"short.dimensions": 4, "rnn.dimensions": "6"}
    booklens.extract(small, "rnn,short=rnn", options=options, isolate=False)
    store = booklens.extract(small, "unigram", isolate=False).store
    assert [store.read("book-000")[name].feature.values.shape[1] for name in ("short", "rnn")] == [
        4,
        6,
    ]


def test_a_corpus_fit_sees_no_test_book_and_stays_until_refit(small):
    store = booklens.extract(small, "rnn", isolate=False).store
    (path,) = (store.folder / "fitted").iterdir()
    training = [record.id for record in booklens.Corpus(small) if not record.is_test]
    assert store.read_fit(path.stem)["books"] == training
    assert len(training) < 12
    before = store_contents(store.folder)
    (small / "books" / f"{training[0]}.txt").write_text("The ship left the harbour. " * 20)
    assert extracted_counts(small, "rnn") == {"rnn": 1}
    assert extracted_counts(small, "rnn", refit=True) == {"rnn": 12}
    after = store_contents(store.folder)
    assert all(before[key][0] != after[key][0] for key in after if key[1] == "rnn")


def test_workers_give_the_store_that_one_process_gives(small, tmp_path):
    for jobs in (1, 2):
        booklens.extract(
            small, "char5,rnn", store=tmp_path / str(jobs), jobs=jobs, isolate=jobs > 1
        )
    assert len(store_contents(tmp_path / "1")) == 36
    assert store_contents(tmp_path / "1") == store_contents(tmp_path / "2")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        slow("raise ValueError('[bold]no luck')", "ValueError: [bold]no luck"),
        slow("return {'a': 1}", "extract gave a dict"),
        ("os._exit(3)", "worker process died"),
    ],
)
def test_a_failure_costs_one_books_modality(small, cli_process, fault, cause):
    body = f"print('chatter')\nif book.title == 'Book 4': {fault}\nreturn booklens.Vector([1])"
    cli_process.install_modality("moody", body)
    (small / "books" / "book-007.txt").write_text("")
    run = cli_process(
        "extract", small, "--plugins", "moody,unigram", "--json", "--jobs", 2, status=1
    )
    failed = [(each["book_id"], each["modality"]) for each in json.loads(run.stdout)["failures"]]
    assert failed == [("book-004", "moody"), ("book-007", "unigram")]
    assert cause in run.stderr
    assert "book-007.txt is empty" in run.stderr
    assert len(store_contents(small / "booklens-store")) == 22


@pytest.mark.slow
def test_a_new_plugin_version_is_extracted_again(small, cli_process):
    for version, expected in ((1, "12 extracted"), (2, "12 extracted"), (2, "12 up to date")):
        cli_process.install_modality(
            "own", "return booklens.Vector([1])", extra=f"version = {version}"
        )
        assert expected in cli_process("extract", small, "--plugins", "own", "--no-workers").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"plugins": "unigrams"}, "Did you mean 'unigram'"),
        ({"plugins": "rnn", "options": {"rnn.dimension": 3}}, "Did you mean 'dimensions'"),
        ({"plugins": "rnn", "options": {"rnn.dimensions": "many"}}, "a whole number"),
        ({"plugins": "rnn", "options": {"rnn.dimensions": 0}}, "at least 1"),
        ({"plugins": "unigram", "options": {"rnn.epochs": 1}}, "name in --set"),
        ({"plugins": "../x=rnn"}, "cannot name a variant"),
        ({"plugins": ","}, "empty"),
        ({"jobs": 0}, "at least 1"),
    ],
)
def test_a_wrong_call_is_explained(small, arguments, message):
    with pytest.raises(UsageError, match=message):
        booklens.extract(small, **arguments)
