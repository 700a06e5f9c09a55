"""Right answers in other styles earn full marks, and wrong ones are told their mistake."""

import pytest

import lessons

NUMPY = "import numpy as np\n"
RIGHT = [
    (
        "train_kernel",
        """def train_kernel(K, y, max_epochs=100):
    K, a, counts = np.array(K), np.zeros(len(y)), []
    while len(counts) < max_epochs and 0 not in counts:
        counts.append(0)
        for i, target in enumerate(y):
            if pl.step(a @ K[:, i]) != target:
                a[i] += 1 if target else -1
                counts[-1] += 1
    return a, counts""",
    ),
    (
        "train_kernel",
        """def train_kernel(K, y, max_epochs=100):
    a, counts = [0 for _ in K], []
    for _ in range(max_epochs):
        before = a[:]
        for i, row in enumerate(K):
            a[i] += y[i] - pl.predict(row, a, 0)
        counts += [sum(old != new for old, new in zip(before, a))]
        if a == before:
            return a, counts
    return a, counts""",
    ),
    (
        "gaussian",
        "import math\ngaussian = lambda x, other, width: "
        "math.e ** (-0.5 * (math.dist(x, other) / width) ** 2)",
    ),
    (
        "gaussian",
        "def gaussian(x, other, width):\n"
        "    return np.exp(-np.linalg.norm(np.subtract(x, other)) ** 2 / 2 / width**2)",
    ),
    (
        "measured",
        """from perceptron_lib.network import loss
def measured(parameters, x, y, nudge=0.001):
    return [(loss(parameters + d, x, y) - loss(parameters - d, x, y)) / 2 / nudge
            for d in nudge * np.eye(9)]""",
    ),
    (
        "measured",
        """from perceptron_lib.network import loss
def measured(parameters, x, y, nudge=0.001):
    slopes = []
    for i in range(9):
        parameters[i] += nudge
        high = loss(parameters, x, y)
        parameters[i] -= 2 * nudge
        slopes.append((high - loss(parameters, x, y)) / (2 * nudge))
        parameters[i] += nudge
    return slopes""",
    ),
    (
        "backpropagate",
        """def backpropagate(parameters, x, y):
    W = np.reshape(parameters, (3, 3))
    h = 1 / (1 + np.exp(-W[:2] @ [*x, 1]))
    blame = 1 / (1 + np.exp(-W[2] @ [*h, 1])) - y
    hidden = np.outer(blame * W[2, :2] * h * (1 - h), [*x, 1])
    return np.append(hidden, blame * np.append(h, 1))""",
    ),
    (
        "backpropagate",
        lessons.solution("backpropagate").replace(
            "p - y", "((1 - y) / (1 - p) - y / p) * p * (1 - p)"
        ),
    ),
    (
        "averaged",
        """def averaged(X, y, epochs):
    w, b, seen = [0] * len(X[0]), 0, []
    for x, label in [*zip(X, y)] * epochs:
        w, b = pl.update(x, label, w, b)
        seen.append([*w, b])
    *w, b = np.mean(seen, axis=0)
    return w, b""",
    ),
    (
        "averaged_kernel",
        """def averaged_kernel(K, y, epochs):
    a, mean, steps = np.zeros(len(y)), np.zeros(len(y)), epochs * len(y)
    for t in range(steps):
        i = t % len(y)
        e = y[i] - int(K[i] @ a >= 0)
        a[i] += e
        mean[i] += e * (steps - t) / steps
    return mean""",
    ),
    ("product_xor", "product_xor = dict(x3=[0, 0, 0, 1], w=(0.1, 0.1, -0.3), b=-0.1)"),
]
# The exercise, a change to its solution, the mistake to be named, and the share that it keeps.
WRONG = [
    ("train_kernel", "z >= 0", "z > 0", "tie-wrong-side", 0.5),
    ("train_kernel", "a[i] += e", "a[i] -= e", "sign-flipped", 0.5),
    ("train_kernel", "a[i] += e", "a[i] = e or a[i]", "coefficient-replaced", 0.5),
    ("train_kernel", "a[i] += e", "a[i] = e", "coefficient-replaced", 0.5),
    ("train_kernel", "a[i] += e", "a = [v + e for v in a]", "every-coefficient-moved", 0.5),
    ("train_kernel", "a[j] *", "a[i] *", "own-coefficient-used", 0.5),
    ("train_kernel", "z = sum(", "z = sum(a) + sum(", "bias-added", 0.5),
    ("train_kernel", "abs(e)", "e", "errors-cancel", 0.5),
    ("train_kernel", "break", "pass", "never-stops-early", 0.5),
    ("train_kernel", "return a, mistakes_per_epoch", "return a", "result-missing", 0.5),
    ("train_kernel", "return a,", "return [*map(abs, a)],", "counts-for-coefficients", 0.5),
    ("train_kernel", "a[i] += e", "a = [v + e * k for v, k in zip(a, K[i])]", "row-added", 0.5),
    ("gaussian", "/ (2 * width**2)", "* width", "gamma-for-width", 0.5),
    ("backpropagate", "(first, x), (second, x)", "(0, x), (0, x)", "hidden-slopes-missing", 0),
    ("gaussian", "(2 * width**2)", "2 * width**2", "brackets-missing", 0.5),
    ("gaussian", "2 * width**2", "width**2", "two-left-out", 0.5),
    ("gaussian", "2 * width**2", "2 * width", "width-not-squared", 0.5),
    ("gaussian", "2 * width**2", "(2 * width)**2", "two-squared", 0.5),
    ("gaussian", "-squared_distance", "squared_distance", "minus-left-out", 0.5),
    ("gaussian", "-squared_distance", "-squared_distance**0.5", "distance-not-squared", 0.5),
    ("gaussian", "math.exp(-", "(-", "exp-left-out", 0.5),
    (
        "gaussian",
        "(a - b) ** 2 for a, b in zip(x, other))",
        "abs(a - b) for a, b in zip(x, other)) ** 2",
        "sum-then-square",
        0.5,
    ),
    ("gaussian", "zip(x, other)", "[(x[0], other[0]), (x[1], other[1])]", "two-inputs-only", 0.5),
    (
        "measured",
        "range(len(parameters))",
        "map(parameters.index, parameters)",
        "found-by-value",
        0.5,
    ),
    ("measured", "(2 * nudge)", "nudge", "two-left-out", 0.5),
    ("measured", "(2 * nudge)", "2 * nudge", "brackets-missing", 0.5),
    (
        "measured",
        "loss(down, x, y)) / (2 * nudge)",
        "loss(parameters, x, y)) / nudge",
        "one-sided",
        0.5,
    ),
    (
        "measured",
        "list(parameters), list(parameters)",
        "parameters, parameters",
        "list-not-copied",
        0.5,
    ),
    ("backpropagate", "p - y", "y - p", "error-for-blame", 0.5),
    ("backpropagate", "p - y", "(p - y) * p * (1 - p)", "output-slope-repeated", 0.5),
    ("backpropagate", "v1, v2 =", "v2, v1 =", "neurons-crossed", 0.5),
    ("backpropagate", "(output, (h1, h2))", "(output, x)", "input-for-hidden", 0.5),
    (
        "backpropagate",
        "output = p - y",
        "return pl.network.loss(parameters, x, y)",
        "library-call",
        0,
    ),
    ("averaged", "total_w / steps, total_b / steps", "w, b", "last-not-averaged", 0),
    ("averaged", "total_b / steps", "b", "bias-not-averaged", 0.5),
    ("averaged", "epochs * len(X)", "epochs", "divided-by-epochs", 0.5),
    ("averaged", "  total_w += w\n  ", "      total_w += w\n      ", "only-updates-counted", 0.5),
    ("averaged", "w @ x + b", "total_w @ x + total_b", "trains-on-total", 0.5),
    ("averaged", "b += e", "pass", "bias-not-updated", 0.5),
    ("averaged_kernel", ">= 0", "> 0", "tie-wrong-side", 0.5),
    ("averaged_kernel", "(epochs * len(y))", "len(y)", "divided-by-rows", 0.5),
    ("averaged_kernel", "(epochs * len(y))", "epochs * len(y)", "brackets-missing", 0.5),
    ("averaged_kernel", " / (epochs * len(y))", "", "total-not-divided", 0.5),
    ("product_xor", "(0, 0, 0, 1)", "(0, 1, 1, 2)", "sum-for-product", 0),
    ("product_xor", "-5", "0", "feature-unused", 0),
]


@pytest.mark.parametrize(("name", "code"), RIGHT, ids=[name for name, _ in RIGHT])
def test_a_right_answer_earns_full_marks(name, code):
    assert lessons.failure(name, NUMPY + code) is None


@pytest.mark.parametrize(("name", "right", "wrong", "mistake", "kept"), WRONG)
def test_a_wrong_answer_is_named(name, right, wrong, mistake, kept):
    assert right in lessons.solution(name)
    verdict = lessons.failure(name, lessons.solution(name).replace(right, wrong))
    assert (verdict.names, verdict.kept) == ({mistake}, kept)


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("kernel_by_hand", "K=(4, 16, 25), z=-15, y_hat=0", None),
        ("kernel_by_hand", "K=(1, 9, 16), z=-9, y_hat=0", "one-left-out"),
        ("kernel_by_hand", "K=(2, 10, 17), z=-9, y_hat=0", "squared-too-soon"),
        ("kernel_by_hand", "K=(4, 16, 25), z=81, y_hat=1", "coefficient-sign-lost"),
        ("downhill", "loss=0.7, gradient=(2, 3, 1), w=(0.3, -0.5), b=0.2", None),
        ("downhill", "loss=0.7, gradient=(2, 3, 1), w=(0.7, 0.1), b=0.4", "stepped-uphill"),
        ("downhill", "loss=-0.7, gradient=(2, 3, 1), w=(0.3, -0.5), b=0.2", "negative-loss"),
        ("blame", "output_blame=-0.7, slope_v1=-0.56, hidden_blame=0.224, slope_w1=0.672", None),
        (
            "blame",
            "output_blame=-0.7, slope_v1=-0.56, hidden_blame=1.4, slope_w1=4.2",
            "sigmoid-slope-left-out",
        ),
        ("downhill", "loss=0, gradient=(0, 0, 0), w=(0.5, -0.2), b=0.3", "sign-of-label-lost"),
        (
            "blame",
            "output_blame=-0.7, slope_v1=1.4, hidden_blame=0.224, slope_w1=0.672",
            "weight-for-input",
        ),
        ("proof_reach", "after_one_more=4.3, after_k=6", None),
        ("proof_reach", "after_one_more=4.3, after_k=10", "start-carried-over"),
        (
            "proof_length",
            "middle_term=0, squared_after_one_more=58, squared_after_k=144, length_after_k=12",
            None,
        ),
        ("proof_end", "least_reach=50, most_length=30, largest_k=36", None),
        ("proof_end", "least_reach=50, most_length=300, largest_k=36", "lengths-added"),
        ("kernel_steps", "z_1=-1, e_1=1, z_2=2, e_2=-1, a=(2, -3, 3)", None),
        ("kernel_steps", "z_1=-1, e_1=1, z_2=-2, e_2=0, a=(2, -2, 3)", "stale-weights"),
        ("slope_by_hand", "loss_up=9.61, loss_down=8.41, slope=6, new_w=6.4", None),
        ("slope_by_hand", "loss_up=9.61, loss_down=8.41, slope=12, new_w=5.8", "two-left-out"),
        ("two_losses", "perceptron=(1.5, 0, 0), hinge=(2.5, 0.6, 0)", None),
        ("two_losses", "perceptron=(1.5, 0, 0), hinge=(2.5, 1, 1)", "one-added-to-loss"),
        ("logistic_step", "z=-1, p=0.3, w=(1.7, -1.45), b=-2.15", None),
        ("logistic_step", "z=-1, p=0.3, w=(2.3, -0.55), b=-1.85", "error-reversed"),
        ("two_layer_pass", "z_hidden=(-1, 2), h=(0.3, 0.9), z_output=0.4, y_hat=1", None),
        ("two_layer_pass", "z_hidden=(-1, 2), h=(0.3, 0.9), z_output=0.4, y_hat=0", "step-at-half"),
        ("average_and_vote", "averaged=(1.8, 0.6, -1.3), z=1.7, votes_for_1=8", None),
        ("chain_by_hand", "a=7, slopes=(3, 14, -2), whole_chain=-84", None),
        ("chain_by_hand", "a=7, slopes=(3, 4, -2), whole_chain=-24", "slope-at-start"),
        ("sigmoid_slope", "h=1/5, slopes=(-1, 4, 1, -1/25), whole_chain=4/25", None),
        ("output_slope", "slopes=(0.24, -1, 2.5, -1), whole_chain=0.6", None),
        ("output_slope", "slopes=(0.24, -1, 1/0.6, -1), whole_chain=0.4", "log-at-p"),
        ("luck", "accuracy=0.9, standard_error=0.015, low=0.87, high=0.93", None),
        ("luck", "accuracy=90, standard_error=1.5, low=87, high=93", "percent-for-share"),
        ("luck", "accuracy=0.9, standard_error=0.015, low=0.885, high=0.915", "one-standard-error"),
    ],
)
def test_work_by_hand_on_the_stated_numbers(name, answer, mistake):
    verdict = lessons.failure(name, f"{name} = dict({answer})")
    assert (verdict and verdict.mistake.name) == mistake
