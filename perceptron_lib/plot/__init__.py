"""The course's pictures. Each shows itself when it is the last value of a notebook cell."""

from perceptron_lib.plot.curves import mistakes, step
from perceptron_lib.plot.diagram import neuron
from perceptron_lib.plot.moves import update
from perceptron_lib.plot.picture import Drawing, Picture
from perceptron_lib.plot.plane import gates, points

__all__ = ["Drawing", "Picture", "gates", "mistakes", "neuron", "points", "step", "update"]
