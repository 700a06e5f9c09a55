import numpy as np
import pytest

import perceptron_lib as pl
from perceptron_lib.data.real import MEASUREMENTS, SPECIES


def test_all_measured_penguins():
    X, y = pl.data.penguins(SPECIES, MEASUREMENTS)
    assert np.bincount(y).tolist() == [151, 68, 123]
    assert X[0].tolist() == [39.1, 18.7, 181, 3750]
    assert X.mean(axis=0).round(1).tolist() == [43.9, 17.2, 200.9, 4201.8]


def test_labels_and_columns_follow_the_order_asked_for():
    X, y = pl.data.penguins(["Gentoo", "Adelie"], ["body_mass_g", "bill_depth_mm"])
    assert (X[0].tolist(), y[0]) == ([3750, 18.7], 1)


@pytest.mark.parametrize("species", ["Adelie", ["Emperor"], [], ["Adelie", "Adelie"]])
def test_a_wrong_name_gets_the_right_ones(species):
    with pytest.raises(ValueError, match="Chinstrap"):
        pl.data.penguins(species)


def test_digits():
    X, y = pl.data.digits()
    assert (X.shape, X.min(), X.max(), set(y)) == ((1797, 64), 0, 16, set(range(10)))
