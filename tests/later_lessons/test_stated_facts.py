"""What lessons 05 and 06 say, against what their own cells compute."""

import ast
import io
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import perceptron_lib as pl
from perceptron_lib import limits

SOURCE = Path(__file__).parents[2] / "source"


class Lesson:
    """A master notebook after a run: its names, its prose, and each cell's output as text."""

    def __init__(self, name):
        self.cells = nbformat.read(SOURCE / name / f"{name}.ipynb", 4).cells
        self.prose = "\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        self.names, self.shown = run(self.cells)

    def says(self, *phrases):
        assert [phrase for phrase in phrases if phrase not in self.prose] == []
        return True


def run(cells):
    names, shown = {}, {}
    for cell in cells:
        if cell.cell_type == "code":
            *body, last = ast.parse(cell.source).body
            with redirect_stdout(io.StringIO()) as output:
                exec(compile(ast.Module(body, []), cell.id, "exec"), names)
                if isinstance(last, ast.Expr):
                    print(eval(ast.unparse(last), names) or "")
                else:
                    exec(ast.unparse(last), names)
            shown[cell.metadata.nbgrader.grade_id] = output.getvalue()
    return names, shown


@pytest.fixture(scope="module")
def five():
    return Lesson("05_limits")


@pytest.fixture(scope="module")
def six():
    return Lesson("06_real_data")


@pytest.mark.parametrize("lesson", ["five", "six"])
def test_every_answer_is_right_without_the_illustrations(lesson, request):
    cells = request.getfixturevalue(lesson).cells
    _, shown = run(cell for cell in cells if "illustration" not in cell.metadata.get("tags", []))
    verdicts = [text.split(":")[0] for name, text in shown.items() if name.endswith("_check")]
    assert verdicts == ["Right"] * 6


def test_the_playground_needs_more_updates_as_the_gap_closes(five):
    playground, updates = pl.explore.playground("margin"), []
    for playground.margin.value in 0.6, 0.2, 0.05:
        updates.append(len(playground.run.updates))
    assert five.says("0.6, then 0.2, then 0.05", "{} updates, then {}, then {}.".format(*updates))


def test_the_bound(five):
    assert "= 51" in five.shown["show_and_bound"]
    assert five.says("than 51 updates", f"It took {len(pl.train(*pl.data.AND).updates)}.")
    assert five.says(f"about {five.names['margin'](*pl.data.AND, (2, 2), -3):.3f}")
    assert "3 of 3 right" in five.shown["show_squeeze"]
    assert "40 of 40 runs stay under" in five.shown["show_experiment"]


def test_the_small_print(five):
    far_start = pl.train(*pl.data.AND, weights=(-50, -50))
    assert far_start.converged and five.says(f"AND takes {len(far_start.updates)} updates")
    pair = [(4,), (6,)], (0, 1)
    bound = limits.Bound.of(*pair, (1,), -5).updates
    assert five.says(f"Training takes {len(pl.train(*pair).updates)}.", f"is {bound:g}.")


def test_xor_cycles(five):
    assert five.shown["show_xor_epochs"].count("w = (-1.0, 0.0), b = 0.0") == 4
    assert pl.train(*pl.data.XOR).mistakes_per_epoch == [3, 3] + [4] * 98
    assert [pl.predict(x, (-1, 0), 0) for x in pl.data.XOR.X] == [1, 1, 0, 0]
    assert five.says("every epoch ends at (−1, 0; 0)", "get (0, 0) and (1, 0) wrong")


def test_the_two_cures(five):
    assert "Stopped with 19 wrong; the best had 6, first after update 8" in five.shown["show_noise"]
    assert "Pocket: 6 of 60 wrong; Averaged: 7 of 60 wrong" in five.shown["show_cures"]
    assert limits.count_wrong(five.names["noisy_run"], [pl.data.cloud_line(6)]) == [6]
    *rows, pocket, averaged = five.shown["show_pocket_table"].splitlines()[2:]
    assert [row.split()[-2] for row in rows] == ["3", "2", "3", "1", "1"]
    assert (pocket, averaged) == ("pocket: (1, 1; −1)", "averaged: (0.3, 0.2; −0.5)")
    assert five.names["pocket"](*five.names["small"], 2) == ([1, 1], -1)
    assert five.says("(3·0 + 2·0 + 3·1 + 1·1 + 1·(−1)) / 10 = 0.3", "give (1, 1) and −1")


def test_new_features(five):
    assert "5 of 5 right" in five.shown["show_square"]
    run = five.names["lifted"]
    assert run.converged and five.says(f"epoch {run.epochs} is clean")


def test_raw_penguins_are_slow(six):
    X, y, raw = (six.names[name] for name in ("X", "y", "raw"))
    assert six.says(f"Here are {len(X)} birds", "({:g}, {:g})".format(*X[0]))
    assert (raw.converged_, raw.n_iter_) == (False, 300) and raw.score(X, y) < 0.5
    assert 3000 < pl.Perceptron(max_epochs=9999).fit(X, y).n_iter_ < 4000
    assert "line out of view" in pl.plot.points(X, y, -X[0], -1).alt


def test_standardising(six):
    assert "sd:        500.0" in six.shown["show_scaling"]
    assert six.names["standardise"]([[4600]], six.names["masses"][:, None]) == [[1.2]]
    assert "mistakes per epoch: [2, 1, 0]" in six.shown["show_standardised"]
    assert six.says("root is 500", "is `[[1.2]]`", "Three updates, and the third epoch is clean")


def test_file_order_drags_the_line_into_the_adelies(six):
    X, y = six.names["X_hard"], six.names["y_hard"]
    assert y.tolist() == [0] * 151 + [1] * 68 and six.says("151 Adelies", "68 Chinstraps")
    assert six.shown["show_shuffling"].split()[2::3] == ["0.70", "0.91"]
    said = make_pipeline(StandardScaler(), pl.Perceptron(max_epochs=3)).fit(X, y).predict(X)
    assert said[y == 0].mean() > 0.35 and said[y == 1].mean() > 0.95


def test_the_penguins_confusion_matrix(six):
    assert "164 birds, accuracy 0.957" in six.shown["split_penguins"]
    assert "55 birds, accuracy 0.945" in six.shown["split_penguins"]
    mixed = "52 of 55 right; 1 of class Adelie taken for Chinstrap; 2 of class Chinstrap"
    assert mixed in six.shown["show_confusion"] and six.names["y_test"].sum() == 21
    assert six.says("(33 + 19) / 55 = 0.945", "19 / 21 = 0.905", "19 / 20 = 0.95")
    assert six.names["confusion"]([0, 1, 1], [0, 0, 1], 2) == [[1, 0], [1, 1]]


def test_the_digit_reader(six):
    reader, X, y = (six.names[name] for name in ("reader", "images_test", "digits_test"))
    z = reader.decision_function(X[[0, 1, 33]])
    assert (z >= 0).sum(axis=1).tolist() == [1, 2, 0] and (z.argmax(axis=1) == y[[0, 1, 33]]).all()
    assert six.says(f"` gives {six.names['predict_class'](X[0], reader.coef_, reader.intercept_)}.")
    assert six.says(f"the {len(y)} test digits", f"That is {reader.score(X, y):.0%}")
    mixed = np.array(six.names["confusion"](y, reader.predict(X), 10)) * (1 - np.eye(10))
    assert np.argwhere(mixed == mixed.max()).tolist() == [[7, 4], [8, 1]]
    assert six.says(f"all {mixed.sum():g} mistakes", "an 8 taken for a 1, and a 7 taken for a 4")
    zero, three = reader.coef_[[0, 3]].reshape(2, 8, 8)
    assert (zero[3:5, 3:5] < 0).all() and (three[3:6, 2] < -50).all()


def test_scikit_learn_agrees(six):
    ends = [line.partition("w = ")[2] for line in six.shown["show_sklearn_and"].splitlines()]
    assert ends == ["[2. 1.], b = -3.0", "[3. 2.], b = -4.0", "[3. 2.], b = -4.0"]
    assert "640 of 640" in six.shown["show_sklearn_digits"]
    assert six.says("It ends at (3, 2; −4)", "all 640 weights")
