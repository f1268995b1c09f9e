import csv

import h5py
import numpy as np


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def edit_manifest(folder, change):
    """Replace each row of books.csv by `change(row)`, and drop it if that is None."""
    rows = list(filter(None, map(change, read_csv(folder / "books.csv"))))
    with (folder / "books.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def store_contents(folder):
    """Every dataset's bytes and attributes, read with plain h5py."""
    contents = {}
    for path in sorted(folder.glob("*.h5")):
        with h5py.File(path) as file:
            for name, dataset in file.items():
                contents[path.name, name] = np.asarray(dataset[()]).tobytes(), dict(dataset.attrs)
    return contents
