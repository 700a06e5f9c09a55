"""The data sets that the lessons use. Each unpacks as `X, y`."""

from perceptron_lib.data.real import digits, penguins
from perceptron_lib.data.small import (
    ADMISSIONS,
    AND,
    GATES,
    NAND,
    NOT,
    OR,
    XOR,
    Data,
    cloud,
    cloud_line,
)

__all__ = [
    "ADMISSIONS",
    "AND",
    "GATES",
    "NAND",
    "NOT",
    "OR",
    "XOR",
    "Data",
    "cloud",
    "cloud_line",
    "digits",
    "penguins",
]
