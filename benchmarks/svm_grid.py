"""`svm-st` with its whole grid beside GridSearchCV over LinearSVC, on one char5 matrix.

Both train on four fifths of the training books, with the same inner folds and every core, and are
scored on the other fifth.
"""

import os
import time
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import LinearSVC

import booklens
from booklens.fusion.methods.svm import COSTS, SingleTaskSvm
from booklens.scoring.folds import splits, stratified_folds
from harness import parser_for, say_machine

os.environ["PYTHONWARNINGS"] = "ignore"  # liblinear's, about the highest costs
corpus = booklens.Corpus(parser_for(__doc__).parse_args().corpus)
corpus = corpus.only(record.id for record in corpus if not record.is_test)
with TemporaryDirectory() as scratch:
    store = booklens.extract(corpus, "char5", store=scratch).store
    counts = [store.read(record.id)["char5"].feature for record in corpus]
labels = np.array([record.label for record in corpus])
train, held = next(splits(stratified_folds(labels, 5, np.random.default_rng(0))))
encoder = booklens.TfIdf()
matrix = encoder.fit_transform([counts[row] for row in train], None, 0)
held_matrix = encoder.transform([counts[row] for row in held])
say_machine()
print(f"{matrix.shape[0]} books by {matrix.shape[1]:,} features; {len(held)} held out")


def ours() -> tuple[np.ndarray, object]:
    method, one_genre = SingleTaskSvm(), np.zeros(len(train), int)
    outcomes = booklens.Outcomes(labels[train], one_genre * np.nan, one_genre, one_genre, 1)
    method.fit({"char5": booklens.Input(matrix, one_genre == 0)}, outcomes, 0)
    inputs = {"char5": booklens.Input(held_matrix, np.ones(len(held), bool))}
    predicted = method.predict(inputs, np.zeros(len(held), int)).probability >= 0.5
    return predicted, {name: method.state[name] for name in ("cost", "balanced")}


def theirs() -> tuple[np.ndarray, object]:
    folds = PredefinedSplit(stratified_folds(labels[train], 3, np.random.default_rng(0)))
    grid = {"C": COSTS, "class_weight": ["balanced", None]}
    search = GridSearchCV(
        LinearSVC(random_state=0), grid, scoring="f1_weighted", cv=folds, n_jobs=-1
    )
    return search.fit(matrix, labels[train]).predict(held_matrix), search.best_params_


seconds, answers = [], []
for name, run in (("svm-st", ours), ("GridSearchCV", theirs)):
    started = time.perf_counter()
    predicted, chosen = run()
    seconds.append(time.perf_counter() - started)
    answers.append(predicted)
    f1, accuracy = (
        f1_score(labels[held], predicted, average="weighted"),
        accuracy_score(labels[held], predicted),
    )
    scores = f"weighted F1 {f1:.3f}, accuracy {accuracy:.3f}"
    print(f"{name}: {seconds[-1]:.1f} s, {scores}, {chosen}", flush=True)
agreed = np.sum(answers[0] == answers[1])
print(f"{seconds[1] / seconds[0]:.0f}x; they agree on {agreed} of {len(held)} books")
