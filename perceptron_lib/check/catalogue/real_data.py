"""The exercises of lesson 06."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from perceptron_lib import data
from perceptron_lib.check import mistakes as known
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.numbers import Answer, Numbers
from perceptron_lib.check.values import ANYTHING
from perceptron_lib.check.verdict import Mistake, Verdict

_SCALING = {
    "not-centred": "Is the mean taken away before you divide?",
    "not-scaled": "The values are centred, but are they divided by the standard deviation?",
    "variance-for-deviation": "Is the square root missing? The mean square is the variance.",
    "divided-by-n-minus-1": "Are the squares divided by n − 1? Here it is their plain mean: n.",
    "brackets-missing": "Is only the mean being divided? Subtract first, in brackets.",
    "mean-minus-value": "Is the subtraction the wrong way round? Above the mean is positive.",
    "own-statistics": "Do the mean and the deviation come from `X`? Only `X_train` may set them.",
    "training-rows-returned": "Are those the rows of `X_train`? It is `X` that is to be rescaled.",
    "whole-table-statistics": "Is there one mean for the whole table? Each column needs its own.",
    "columns-for-rows": "Is that one list for each column? Return one for each row of `X`.",
    "min-max-scaling": "Is that the minimum and the range? Use the mean and the deviation.",
}
_COUNTING = {
    "rows-and-columns-swapped": "Are rows and columns swapped? A row is a true class.",
    "rows-shared": "Are all the rows one list? `[[0] * n] * n` repeats the same row n times.",
    "count-overwritten": "Is the entry set to 1, instead of going up by 1?",
    "mistakes-not-counted": "Are only the right predictions counted? Every sample has a place.",
    "classes-from-data": "Does the size come from the labels seen? A class may be absent.",
}
_CHOOSING = {
    "largest-z-returned": "Is that the largest z itself? Return the number of its class.",
    "first-to-fire": "Does the first neuron that fires win? Several may fire, or none.",
    "best-starts-at-zero": "Does your best z start at 0? Every z may be negative.",
    "smallest-z": "Does the smallest z win? The largest should.",
    "largest-size": "Is the sign of z dropped? A very negative z is a firm no.",
    "tie-to-last": "When two share the largest z, does the later one win? The first should.",
    "counts-from-one": "Are the classes counted from 1? The first is class 0.",
}
_OTHERS = {
    "constant-column": "What happens to a column that never varies? Divide that one by 1.",
    "percent-for-share": "Is that a percentage? Give a share, between 0 and 1.",
    "error-for-accuracy": "Is that the share that is wrong? Accuracy is the share that is right.",
    "share-of-everything": "Is that a share of all the birds? Divide by its row or column alone.",
    "scored-on-training": "Are those the training digits? Count on the test set.",
    "trained-on-test": "Has the model seen the test digits? Fit it on the training set alone.",
    "not-shuffled": "Is the model made with `shuffle=True`?",
    "right-for-wrong": "Are those the digits that it gets right? Count the wrong ones.",
    "accuracy-for-count": "Is that the accuracy? Count the digits that are wrong.",
}


def _mistake(slip: str, model: Any) -> Mistake:
    name = slip.partition(":")[0]
    question = (_SCALING | _COUNTING | _CHOOSING | _OTHERS).get(name)
    return Mistake(name, question, model) if question else known.named(name, model)


def _standardise(slip: str, X: Any, X_train: Any) -> Any:
    """With no slip, the right answer."""
    X, X_train = np.array(X, float), np.array(X_train, float)
    basis = X if slip == "own-statistics" else X_train
    axis = None if slip == "whole-table-statistics" else 0
    mean, sd = basis.mean(axis), basis.std(axis)
    if slip and not (sd.all() and X_train.std(0).all()):
        return ANYTHING  # whatever else is wrong, they may or may not have guarded against 0
    sd = np.where(sd == 0, 1, sd)
    match slip:
        case "not-centred":
            return X / sd
        case "not-scaled":
            return X - mean
        case "variance-for-deviation":
            return (X - mean) / sd**2
        case "divided-by-n-minus-1":
            return (X - mean) / basis.std(0, ddof=1)
        case "brackets-missing":
            return X - mean / sd
        case "mean-minus-value":
            return (mean - X) / sd
        case "training-rows-returned":
            return (X_train - mean) / sd
        case "columns-for-rows":
            return ((X - mean) / sd).T
        case "min-max-scaling":
            return (X - basis.min(0)) / np.ptp(basis, 0)
    return (X - mean) / sd


def _tables(draw: Random) -> list[Case]:
    def table(rows: int, columns: int) -> list[list[float]]:
        values = [draw.sample(range(-20, 60), rows) for _ in range(columns)]
        return [[value / 4 for value in row] for row in zip(*values, strict=True)]

    return [
        ([[5, 10], [9, 40]], [[1, 10], [5, 30]]),
        *((table(rows, n), table(4, n)) for rows, n in ((3, 2), (1, 3), (5, 1), (4, 4))),
        ([[1], [0]], [[0.25], [0.5]]),
        ([[5, 7], [9, 10]], [[1, 7], [5, 7]]),
    ]


def _unguarded(X: Any, X_train: Any) -> Any:
    return _standardise("constant-column", X, X_train)


def _scale_by_hand() -> Numbers:
    lengths, new = np.array([[37.0], [39], [40], [41], [43]]), [[45]]

    def scaled(slip: str) -> dict[str, float]:
        return {"scaled": _standardise(slip, new, lengths).item()}

    slips = "not-centred", "not-scaled", "brackets-missing", "mean-minus-value"
    by_four = [round(float(lengths.std(ddof=1)), places) for places in (1, 2, 3, 4, 10)]
    return Numbers(
        "scale_by_hand",
        {"mean": lengths.mean(), "sd": lengths.std(), **scaled("")},
        [
            *(_mistake(slip, scaled(slip)) for slip in slips),
            _mistake("variance-for-deviation", {"sd": lengths.var()}),
            *(_mistake("divided-by-n-minus-1", {"sd": sd}) for sd in by_four),
        ],
        [
            "Write down how far each of the five is from their mean. Leave the new bird out.",
            "sd = √(the mean of the squared distances), and scaled = (value − mean) / sd.",
        ],
    )


def _read_matrix() -> Numbers:
    counts = np.array([[28, 2], [12, 8]])
    accuracy, hits = counts.trace() / counts.sum(), counts[1, 1]
    right = {
        "accuracy": accuracy,
        "recall": hits / counts[1].sum(),
        "precision": hits / counts[:, 1].sum(),
    }
    return Numbers(
        "read_matrix",
        right,
        [
            _mistake(
                "rows-and-columns-swapped",
                {"recall": right["precision"], "precision": right["recall"]},
            ),
            _mistake("percent-for-share", {key: 100 * share for key, share in right.items()}),
            _mistake("error-for-accuracy", {"accuracy": 1 - accuracy}),
            *(
                _mistake("share-of-everything", {k: hits / counts.sum()})
                for k in ("recall", "precision")
            ),
        ],
        [
            "For each question, first find the birds that it is about: all, a row, or a column.",
            "Each answer is (the right predictions among those birds) / (the number of them).",
        ],
    )


def _confusion(slip: str, y: np.ndarray, predictions: np.ndarray, classes: int) -> Any:
    if slip == "classes-from-data":
        return _confusion("", y, predictions, classes) if len(set(y)) == classes else ANYTHING
    counts = np.zeros((classes, classes))
    np.add.at(counts, (y, predictions), 1)
    return {
        "rows-and-columns-swapped": counts.T,
        "rows-shared": [counts.sum(axis=0)] * classes,
        "count-overwritten": counts > 0,
        "mistakes-not-counted": np.diag(counts.diagonal()),
    }.get(slip, counts)


def _verdicts(draw: Random) -> list[Case]:
    def labels(classes: int) -> list[int]:
        return draw.sample([*range(classes), *draw.choices(range(classes), k=6)], classes + 6)

    drawn = [(labels(classes), labels(classes), classes) for classes in (2, 3, 4, 10)]
    listed = [([0, 0, 0, 1], [0, 1, 1, 1], 2), *drawn, ([0, 1, 1], [0, 1, 0], 3)]
    return [(np.array(y), np.array(predictions), classes) for y, predictions, classes in listed]


def _predict_class(slip: str, x: Any, weights: Any, biases: Any) -> Any:
    z = np.dot(weights, x) + np.multiply(biases, slip != "bias-left-out")
    return {
        "largest-z-returned": z.max(),
        "first-to-fire": (z >= 0).argmax() if z.max() >= 0 else ANYTHING,
        "best-starts-at-zero": z.argmax() if z.max() > 0 else ANYTHING,
        "smallest-z": z.argmin(),
        "largest-size": np.abs(z).argmax(),
        "tie-to-last": len(z) - 1 - z[::-1].argmax(),
        "counts-from-one": z.argmax() + 1,
    }.get(slip, z.argmax())


def _contests(draw: Random) -> list[Case]:
    """The biases are set to give these z: several fire, none does, and two tie."""
    drawn = []
    sums = [(-9, 0.5, 2), (3, -1), (-3, -0.5, -2), (-4, -2, -1, -3), (1, 2.5, -1, 2.5)]
    for z in *sums, *(draw.sample(range(-9, 9), classes) for classes in (3, 5, 10, 10)):
        x = cases.vector(draw, draw.randint(2, 5))
        weights = [cases.vector(draw, len(x), 1) for _ in z]
        drawn.append((x, weights, (z - np.dot(weights, x)).tolist()))
    return [([1, 2], [[3, 0], [0, 1], [-1, -3]], [-2, 1, 0]), *drawn]


def _mark_digits(exercise: Numbers, given: Answer) -> Verdict:
    """Trains only now, so that the other checks of the lesson do not wait for it."""
    from sklearn.model_selection import train_test_split

    from perceptron_lib.estimator import Perceptron

    X, y = data.digits()
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)
    training, test = (X_train, y_train), (X_test, y_test)

    def wrong(learned: Any = training, asked: Any = test, shuffle: bool = True) -> dict[str, int]:
        keeps: Any = exercise.answer
        models = {keep: Perceptron(1, 5, shuffle, keep=keep).fit(*learned) for keep in keeps}
        return {keep: np.sum(m.predict(asked[0]) != asked[1]) for keep, m in models.items()}

    right = wrong()
    if (verdict := replace(exercise, answer=right).compare(given)).status == "right":
        return verdict
    mistakes = [
        _mistake("scored-on-training", wrong(asked=training)),
        _mistake("trained-on-test", wrong(learned=test)),
        _mistake("trained-on-test", wrong(learned=(X, y))),
        _mistake("not-shuffled", wrong(shuffle=False)),
        _mistake("right-for-wrong", {keep: len(y_test) - n for keep, n in right.items()}),
        _mistake("accuracy-for-count", {keep: 1 - n / len(y_test) for keep, n in right.items()}),
    ]
    return replace(exercise, answer=right, mistakes=mistakes).compare(given)


EXERCISES = [
    _scale_by_hand(),
    Function(
        "standardise(X, X_train)",
        by_rule(partial(_standardise, ""), _tables),
        [
            _mistake("constant-column", _unguarded),
            *(_mistake(slip, partial(_standardise, slip)) for slip in _SCALING),
        ],
        [
            "First find a mean and a deviation for each column of `X_train`; then rescale `X`. "
            "`zip(*X_train)` gives the columns; with NumPy, look up `axis=0`.",
            "Each value becomes (value − mean) / sd, with its own column's mean and sd. "
            "sd = √(the mean of the squared distances from the mean); use 1 where that is 0.",
        ],
        forbidden=["sklearn.preprocessing"],
    ),
    _read_matrix(),
    Function(
        "confusion(y, predictions, classes)",
        by_rule(partial(_confusion, ""), _verdicts),
        [_mistake(slip, partial(_confusion, slip)) for slip in _COUNTING],
        [
            "Start with a square table of zeros. Then each sample adds to exactly one entry.",
            "The entry in row t and column p counts the samples with label t and prediction p.",
        ],
        forbidden=["sklearn.metrics"],
    ),
    Function(
        "predict_class(x, weights, biases)",
        by_rule(partial(_predict_class, ""), _contests),
        [_mistake(slip, partial(_predict_class, slip)) for slip in (*_CHOOSING, "bias-left-out")],
        [
            "Make a list with one z for each neuron. No step function is needed.",
            "Neuron k has z = weights[k]·x + biases[k]. The class is the k with the largest z.",
        ],
    ),
    Numbers(
        "digit_test",
        {"last": 0, "pocket": 0, "averaged": 0},
        hints=[
            "The three models differ only in `keep`. Which rows may each one learn from, "
            "and which rows is it asked about?",
            "`model.predict(rows) != labels` has a True for each wrong digit, and True counts as 1 "
            "in a sum.",
        ],
        mark=_mark_digits,
    ),
]
