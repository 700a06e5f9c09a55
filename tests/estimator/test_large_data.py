"""Large data has loops of its own, for each width and rate of mistakes. All take the same steps."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptron_lib as pl
from perceptron_lib.estimator import classifier

# The narrowest and the widest row of each layout, and long rows that end in either half of a pack.
WIDTHS = [1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 160, 161, 192]
NOISES = [0, 0.04, 0.5]  # for one by one, leaps and pairs

options = st.fixed_dictionaries(
    {
        "eta": st.sampled_from([0.125, 1, 3]),
        "tie": st.sampled_from(["positive", "negative", "mistake"]),
        "learn_bias": st.booleans(),
        "shuffle": st.booleans(),
    }
)


def labels(X, noise, classes=2):
    random = np.random.default_rng(classes)
    y = (X @ random.normal(size=(X.shape[1], classes))).argmax(axis=1)
    return (y + (random.random(len(y)) < noise)) % classes


def as_if_large():
    return patch.object(classifier, "_MANY_ROWS", 0)


def outcome(model):
    return model.coef_.tolist(), model.intercept_.tolist(), sum(model.mistakes_per_epoch_)


@pytest.mark.parametrize("width", WIDTHS)
@settings(max_examples=10)
@given(options, st.integers(2100, 2106), st.sampled_from([2, 3]))
def test_same_steps_as_on_small_data(width, how, rows, classes):
    X = np.random.default_rng(rows).integers(-2, 3, (rows, width)) / 2  # exact, and often tied
    for noise in NOISES:
        y = labels(X, noise, classes)
        for keep in "last", "pocket", "averaged":
            model = pl.Perceptron(max_epochs=2, keep=keep, **how)
            expected, z = outcome(model.fit(X, y)), model.decision_function(X)
            with as_if_large():
                assert outcome(model.fit(X, y)) == expected
            np.testing.assert_allclose(model.decision_function(X), z, atol=1e-9)


@pytest.mark.parametrize("width", [2, 7, 11, 50])
@pytest.mark.parametrize("noise", NOISES)
def test_rounding_does_not_depend_on_the_schedule(width, noise):
    X = np.random.default_rng(0).integers(-3, 4, (12_000, width)) * 0.1  # ties that only nearly tie
    y = labels(X, noise)
    whole, parts = pl.Perceptron(0.3, 1).fit(X, y), pl.Perceptron(0.3)
    with as_if_large():
        for start in range(0, len(X), 100):  # too few at a time to learn a rate of mistakes from
            parts.partial_fit(X[start : start + 100], y[start : start + 100])
    assert outcome(parts) == outcome(whole)


@given(st.sampled_from([9, 100, 200]), st.integers(0, 1000), options)
def test_converged_means_every_row_right_despite_rounding(width, seed, how):
    random = np.random.default_rng(seed)
    X = random.integers(-2, 3, (8, 4))[:, np.arange(width) % 4] * 0.1
    y = [0, 1, *random.integers(0, 2, 6)]
    with as_if_large():
        model = pl.Perceptron(**how).fit(X, y)
    assert not model.converged_ or model.score(X, y) == 1


@pytest.mark.parametrize("width", [1, 5, 129])
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_value_that_is_not_finite_is_found_anywhere(width, noise, bad):
    X = np.random.default_rng(0).normal(size=(10_000, width))
    y = labels(X, noise)
    for row in *range(5000, 5007), 9999:
        column = -row % width
        X[row, column], good = bad, X[row, column]
        with pytest.raises(ValueError, match=rf"X\[{row}\]\[{column}\]"):
            pl.Perceptron(max_epochs=1).fit(X, y)
        X[row, column] = good


def test_many_classes_keep_their_labels():
    names = np.array([f"class {k:03}" for k in range(300)])
    model = pl.Perceptron(tie="mistake").fit(np.eye(300), names[::-1])
    assert model.predict(np.eye(300)).tolist() == names[::-1].tolist()
