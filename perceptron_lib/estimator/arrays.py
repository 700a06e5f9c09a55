"""Turns rows and labels into the arrays that the compiled loops take, or says what is wrong."""

from typing import Any

import numpy as np
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d


def read_only(values: np.ndarray, dtype: type) -> np.ndarray:
    """One kind of array for the loops, which are compiled once for each kind they meet."""
    view = np.require(values, dtype, ["C", "A"]).view()
    view.flags.writeable = False
    return view


def column(y: Any, rows: int) -> np.ndarray:
    if y is None:
        raise ValueError("Training requires y to be passed, but the target y is None.")
    y = np.asarray(y)
    if y.ndim != 1:
        y = column_or_1d(y, warn=True)
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows but y has length {len(y)}; each row needs a label.")
    return y


def encode(y: np.ndarray, classes: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sorted classes, each row's label as a whole number, and the number of each neuron."""
    if y.dtype.kind in "bi" and y.min() >= 0 and y.max() <= len(y):  # these need no sorting
        labels, numbers = y, np.flatnonzero(np.bincount(y))
        found = numbers.astype(y.dtype)
    else:
        if y.dtype == object and None in y:
            raise ValueError("y has a missing label (None). Drop that row, or fill in the label.")
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        found = np.unique(y)
        labels, numbers = np.searchsorted(found, y), np.arange(len(found))
    if classes is None:
        classes = found
    else:
        number = dict(zip(found.tolist(), numbers, strict=True))
        if unknown := number.keys() - classes.tolist():
            raise ValueError(
                f"y holds {sorted(unknown)}, but the classes are {classes.tolist()}. "
                "Name them all in the first call: partial_fit(X, y, classes=...)."
            )
        numbers = np.array([number.get(label, -1) for label in classes.tolist()])
    if len(classes) < 2:
        raise ValueError(
            f"y holds one class, {classes.tolist()}, and a classifier needs two or more. "
            "partial_fit takes them all as classes=."
        )
    owns = numbers[1:] if len(classes) == 2 else numbers
    return classes, read_only(labels, np.int64), read_only(owns, np.int64)


def not_finite(X: np.ndarray) -> ValueError:
    bad = np.argwhere(~np.isfinite(X))
    if not len(bad):
        return ValueError("z grew too large for a float. Standardise X, or lower eta.")
    row, column = bad[0]
    what = "NaN" if np.isnan(X[row, column]) else "infinite"
    return ValueError(f"X[{row}][{column}] is {what}. Drop that row, or fill in the value.")
