import re
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptron_lib as pl
from perceptron_lib.data import ADMISSIONS, AND, NOT, OR, XOR, Data
from perceptron_lib.explore import story
from perceptron_lib.explore.sandbox import read_rows, write_rows

hundredths = st.integers(-300, 300).map(lambda n: n / 100)
rows = st.lists(
    st.tuples(st.tuples(hundredths, hundredths), st.integers(0, 1)), min_size=1, max_size=5
)


def said(explorer):
    """The words on the screen. Parsing them also proves that the picture is well formed."""
    picture = " ".join(ElementTree.fromstring(explorer.picture.value).itertext())
    beside = re.sub("<[^>]+>", " ", explorer.words.value)
    return " ".join(f"{picture} {unescape(beside)}".split())


@pytest.mark.parametrize(
    ("data", "solution"),
    [
        (ADMISSIONS, (2, 1, -18)),
        (AND, (3, 2, -4)),
        (NOT, (-1, 0.5)),
        (Data([(13, 5000), (15, 6300), (21, 2700), (18, 4000)], [1, 1, 0, 0]), (-1, 0.003, 2)),
    ],
)
def test_the_sliders_reach_a_solution(data, solution):
    explorer = pl.explore.boundary(*data)
    for slider, value in zip(explorer.sliders, solution, strict=True):
        assert slider.min < value < slider.max
        assert value / slider.step == pytest.approx(round(value / slider.step))
        slider.value = value
    assert "{0} of {0} right".format(len(data.y)) in said(explorer)


@settings(max_examples=20)
@given(hundredths, hundredths, st.integers(-400, 400).map(lambda n: n / 4))
def test_the_sliders_start_exactly_where_they_are_told(w1, w2, b):
    explorer = pl.explore.boundary(*AND, (w1, w2), b)
    assert [slider.value for slider in explorer.sliders] == [w1, w2, b]
    for slider in explorer.sliders:
        stops = (slider.value - slider.min) / slider.step
        assert stops == pytest.approx(round(stops), abs=1e-6)


def test_a_slider_at_a_tenth_means_one_tenth():
    explorer = pl.explore.boundary(*AND)
    assert [slider.step for slider in explorer.sliders] == [0.1] * 3
    for slider, value in zip(explorer.sliders, (-3 + 31 * 0.1, 0.7, -0.8), strict=True):
        slider.value = value
    assert "(1, 1) 0 1 1 right" in said(explorer)


def test_a_step_is_told_with_its_numbers():
    player = pl.explore.training(pl.train([(4, 5)], [0], (3, 4), -10, 0.1))
    assert "start: (3, 4; −10)" in said(player)
    assert "z = ? ŷ = ?" in said(player)
    player.forward.click()
    for line in [
        "z = 3·4 + 4·5 + (−10) = 22 z > 0, so ŷ = 1",
        "e = 0 − 1 = −1",
        "w₁ ← 3 + 0.1·(−1)·4 = 2.6 w₂ ← 4 + 0.1·(−1)·5 = 3.5 b ← −10 + 0.1·(−1) = −10.1",
        "after: (2.6, 3.5; −10.1)",
    ]:
        assert line in said(player)


def test_the_old_line_is_dashed_only_at_an_update():
    run = pl.train(*AND, (1.2, 0.6), -1, 0.5, learn_bias=False)
    player, dashed = pl.explore.training(run), []
    for _ in run.steps:
        player.forward.click()
        dashed.append(player.picture.value.count("stroke-dasharray") - 1)  # one is in the key
        assert "b stays −1" in said(player)
    assert dashed == [0, 0, 1, 0, 0, 0, 0, 0]


def test_updates_only_skips_the_rest_and_the_ends_hold():
    player = pl.explore.training(pl.train(*OR))
    player.back.click()
    player.updates_only.value = True
    visited = []
    for _ in range(7):
        player.forward.click()
        visited.append(int(re.search(r"Step (\d+)", said(player))[1]))
    assert visited == [1, 2, 5, 7, 9, 16, 16]
    player.back.click()
    player.updates_only.value = False
    assert "Step 9 of 16" in said(player)


@pytest.mark.parametrize("updates_only", [False, True])
def test_the_sample_announced_is_the_one_that_next_shows(updates_only):
    player = pl.explore.training(pl.train(*OR))
    player.updates_only.value = updates_only
    player.forward.click()
    while announced := re.search(r"Next: (\(\d, \d\), y = \d)", said(player)):
        player.forward.click()
        assert f"x = {announced[1]}" in said(player)
    assert "Step 16 of 16" in said(player)


@given(rows, st.sampled_from(["positive", "negative", "mistake"]))
def test_any_run_plays_and_a_claimed_cycle_is_real(rows, tie):
    X, y = zip(*rows, strict=True)
    run = pl.train(X, y, max_epochs=6, tie=tie)
    player = pl.explore.training(run)
    player.position.value = player.position.max
    assert f"Step {len(run.steps)} of {len(run.steps)}" in said(player)
    assert ("Converges" in said(player)) == run.converged
    if "Cycles" in said(player):
        assert not pl.train(X, y, max_epochs=30, tie=tie).converged


def test_running_out_of_epochs_is_not_called_a_cycle():
    assert "Not converged" in story.ending(pl.train(*AND, max_epochs=4))
    assert story.first_repeat(pl.train(*XOR)) == (3, 4)


def test_each_setting_of_the_playground_reaches_the_run():
    playground = pl.explore.playground("and")
    playground.order.value = "reversed"
    assert "Converges to (1, 2; −3)" in said(playground)
    playground.tie.value = "negative"
    assert "Converges to (1, 2; −2)" in said(playground)
    playground.eta.value = 0.1
    assert "Converges to (0.1, 0.2; −0.2)" in said(playground)
    playground.start.value = "random weights"
    assert any(playground.run.steps[0].weights_before)
    playground.order.value = "shuffled"
    assert playground.run.X not in (list(AND.X), list(AND.X[::-1]))
    assert sorted(zip(playground.run.X, playground.run.y, strict=True)) == list(
        zip(*AND, strict=True)
    )


def test_a_wide_margin_converges_sooner_and_noise_does_not():
    playground = pl.explore.playground("margin")
    updates = []
    for margin in 0, 1:
        playground.margin.value = margin
        assert playground.run.converged
        updates.append(len(playground.run.updates))
    assert updates[0] > updates[1]
    playground.data.value = "noise"
    assert not playground.run.converged


def test_your_own_rows_survive_a_slip_and_a_visit_to_a_gate():
    playground = pl.explore.playground(ADMISSIONS)
    assert list(ADMISSIONS.X) == playground.run.X
    playground.rows.value = "1 <b> 0"
    assert "&lt;b&gt;" in playground.problem.value
    assert list(ADMISSIONS.X) == playground.run.X
    playground.rows.value = "1 2 0\n3 4 1"
    playground.data.value = "XOR"
    assert "Cycles" in said(playground)
    playground.data.value = "your own"
    assert (playground.run.X, playground.problem.value) == ([(1, 2), (3, 4)], "")


@given(rows)
def test_rows_are_read_as_they_were_written(rows):
    X, y = [list(x) for x, _ in rows], [y for _, y in rows]
    assert read_rows(write_rows(Data(X, y))) == (X, y)


@pytest.mark.parametrize("text", ["(−1, .5), 1", "-1\t0.5\t1\r\n\r\n", " -1; 0.5; 1.0;"])
def test_rows_as_people_type_them(text):
    assert read_rows(text) == ([[-1, 0.5]], [1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: read_rows("0,5; 1; 1"), "Write a half as 0.5"),
        (lambda: read_rows("0 0 0\n\n1 1"), "Line 3 has 2 numbers"),
        (lambda: read_rows("0 0 -1"), "y on line 1 is -1"),
        (lambda: read_rows("nan 0 1"), "Line 1 has 'nan'"),
        (lambda: read_rows(" "), "no rows"),
        (lambda: read_rows("0 0 0\n" * 501), "500 at most"),
        (lambda: pl.explore.playground("NOR"), "one of AND"),
        (lambda: pl.explore.training(((1, 1), 0, [2, 0])), "what pl.train returns"),
        (lambda: pl.explore.training(pl.train([(1, 2, 3)], [1])), "3 inputs"),
        (lambda: pl.explore.boundary(*AND, (1,)), "each input needs one weight"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
