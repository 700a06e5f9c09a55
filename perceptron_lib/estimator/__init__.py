"""The perceptron as a scikit-learn classifier: the rule of `train`, compiled for floats."""

from perceptron_lib.estimator.classifier import Perceptron

__all__ = ["Perceptron"]
