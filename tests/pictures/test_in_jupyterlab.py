"""The pictures in a real JupyterLab in Chromium, and in an exported page."""

import re
from io import BytesIO

import nbformat
import pytest
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

from lab_driver import serve

expect.set_options(timeout=30_000)
BOUNDARY, TRAINING, PLAYGROUND, PLOT = 1, 2, 3, 4
CELLS = [
    "import perceptron_lib as pl",
    "pl.explore.boundary(*pl.data.AND, (0.1, 0.5), -0.8)",
    "pl.explore.training(pl.train(*pl.data.AND))",
    "pl.explore.playground()",
    "pl.plot.points(*pl.data.AND, (1, 1), -1)",
]


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("my notebooks"), dark=True) as lab:
        yield lab


@pytest.fixture(scope="module")
def opened(lab, browser):
    notebook = lab.open(browser, lab.create("pictures.ipynb", *CELLS))
    notebook.requests = []
    notebook.page.on("request", lambda request: notebook.requests.append(request.url))
    return notebook


@pytest.fixture
def notebook(opened):
    """With explorers that nobody has touched."""
    opened.command("notebook:clear-all-cell-outputs")
    opened.run_all()
    expect(opened.page.locator(".pl-live")).to_have_count(3)
    return opened


def live(notebook, cell):
    return notebook.output(cell).locator(".pl-live")


def button(explorer, name):
    return explorer.get_by_role("button", name=name)


def test_each_shows_once_and_asks_nothing_of_the_network(notebook, lab):
    for cell in BOUNDARY, TRAINING, PLAYGROUND, PLOT:
        picture = notebook.output(cell).get_by_role("img", name="Plot of x₂ against x₁")
        expect(picture).to_have_count(1)
        expect(picture).to_be_visible()
    assert [url for url in notebook.requests if not url.startswith((lab.url, "data:"))] == []


def test_arrow_keys_move_a_slider_by_exact_tenths(notebook):
    explorer = live(notebook, BOUNDARY)
    expect(explorer).to_contain_text("1 of 4 wrong")
    explorer.get_by_role("slider").nth(1).focus()
    for weight in "0.6", "0.7":
        notebook.page.keyboard.press("ArrowRight")
        expect(explorer).to_contain_text(f"(0.1, {weight}; −0.8)")
    # In floats, 0.1 + 0.7 − 0.8 is below zero.
    expect(explorer.locator("tbody tr").last.locator("td")).to_have_text(
        ["(1, 1)", "0", "1", "1", "right"]
    )
    expect(explorer).to_contain_text("4 of 4 right")


def test_the_line_follows_a_drag_and_no_frame_is_blank_or_shifted(notebook):
    explorer, mouse = live(notebook, BOUNDARY), notebook.page.mouse
    explorer.get_by_role("slider").first.hover()
    explorer.evaluate(
        """box => {
            window.seen = []
            const look = () => {
                const picture = box.querySelector('.pl-left svg')
                seen.push({
                    frame: JSON.stringify([picture?.getBoundingClientRect(), box.offsetHeight]),
                    line: picture?.querySelector('.pl-line')?.getAttribute('points'),
                })
                if (box.isConnected) requestAnimationFrame(look)
            }
            look()
        }"""
    )
    handle = explorer.get_by_role("slider").first.bounding_box()
    mouse.down()
    for n in range(1, 6):
        before = explorer.locator(".pl-line").get_attribute("points")
        mouse.move(handle["x"] + 8 + 15 * n, handle["y"] + 8)
        expect(explorer.locator(".pl-line")).not_to_have_attribute("points", before)
    mouse.up()
    seen = notebook.page.evaluate("seen")
    assert len({frame["line"] for frame in seen}) >= 5
    assert all(frame["line"] for frame in seen)
    assert len({frame["frame"] for frame in seen}) == 1


def test_stepping_from_the_keyboard(notebook):
    explorer, keyboard = live(notebook, TRAINING), notebook.page.keyboard
    button(explorer, "Next").focus()
    keyboard.press("Space")
    expect(explorer).to_contain_text("Step 1 of 24")
    keyboard.press("Enter")
    expect(explorer).to_contain_text("Step 2 of 24")
    keyboard.press("Shift+Tab")
    keyboard.press("Shift+Tab")
    expect(button(explorer, "Back")).to_be_focused()
    keyboard.press("Space")
    expect(explorer).to_contain_text("Step 1 of 24")
    explorer.get_by_role("slider").press("End")
    expect(explorer).to_contain_text("Step 24 of 24")


def test_play_pauses_reaches_the_end_and_plays_again(notebook):
    explorer = live(notebook, TRAINING)
    button(explorer, "Play").click()
    expect(explorer).to_contain_text(re.compile("Step [1-9] of 24"))
    button(explorer, "Pause").click()
    expect(button(explorer, "Play")).to_be_visible()
    button(explorer, "fast").click()
    paused = explorer.locator(".pl-words").inner_text()
    notebook.page.wait_for_timeout(1000)
    assert explorer.locator(".pl-words").inner_text() == paused

    explorer.get_by_label("updates only").check()
    button(explorer, "Play").click()
    expect(explorer).to_contain_text("Step 24 of 24")
    expect(button(explorer, "Play")).to_be_visible()
    button(explorer, "medium").click()
    button(explorer, "Play").click()
    expect(explorer).to_contain_text(re.compile("Step [1-9] of 24"))
    expect(button(explorer, "Pause")).to_be_visible()


def test_the_playground_follows_choices_and_typing(notebook):
    explorer = live(notebook, PLAYGROUND)
    button(explorer, "reversed").press("Space")
    expect(explorer).to_contain_text("Converges to (1, 2; −3)")
    expect(button(explorer, "reversed")).to_be_focused()
    button(explorer, "XOR").press("Enter")
    expect(explorer).to_contain_text("Cycles for ever")

    rows = explorer.get_by_label("x₁, x₂, y")
    rows.press("ControlOrMeta+End")
    rows.press("Backspace")
    expect(explorer.get_by_role("alert")).to_contain_text("Line 4 has 2 numbers")
    rows.press_sequentially("1\n2, 2, 1")
    expect(rows).to_have_value("0, 0, 0\n0, 1, 1\n1, 0, 1\n1, 1, 1\n2, 2, 1")
    expect(explorer).to_contain_text(re.compile("of 5 (wrong|right).*Converges", re.S))
    expect(button(explorer, "your own")).to_contain_class("mod-active")
    expect(explorer.get_by_role("alert")).to_have_count(0)


def test_a_dark_theme_gets_dark_pictures_and_a_narrow_window_whole_ones(notebook):
    notebook.page.set_viewport_size({"width": 520, "height": 900})
    for cell in BOUNDARY, TRAINING, PLAYGROUND, PLOT:
        picture = notebook.output(cell).get_by_role("img", name="Plot of")
        darkest, lightest = Image.open(BytesIO(picture.screenshot())).convert("L").getextrema()
        assert darkest < 30 < 150 < lightest < 240
        spill = notebook.output(cell).evaluate(
            """area => [...area.querySelectorAll('img, svg, button, select, table, textarea')]
                .filter(e => e.getBoundingClientRect().right > area.getBoundingClientRect().right)
                .map(e => e.tagName)"""
        )
        assert spill == []
    notebook.page.set_viewport_size({"width": 1280, "height": 900})


def test_stills_stand_in_where_there_is_no_kernel(notebook, lab, browser):
    def expect_stills(page):
        stills = page.locator(".pl-still").get_by_role("img", name="Plot of")
        expect(stills).to_have_count(3)
        for still in stills.all():
            expect(still).to_be_visible()
            assert still.evaluate("image => image.naturalWidth") > 0
        assert not re.search("widget|VBox", page.locator("body").inner_text())

    notebook.reopen_with_fresh_kernel()
    expect(notebook.page.get_by_text("Error displaying widget")).to_have_count(3)  # hidden
    expect_stills(notebook.page)

    saved = nbformat.read(lab.folder / "pictures.ipynb", 4)
    exported = browser.new_page(offline=True)
    exported.set_content(HTMLExporter().from_notebook_node(saved)[0])
    expect_stills(exported)
    exported.close()

    saved.metadata["title"] = "Changed elsewhere, so JupyterLab does not trust its outputs"
    nbformat.write(saved, lab.folder / "untrusted.ipynb")
    untrusted = lab.open(browser, "untrusted.ipynb").page
    expect_stills(untrusted)
    assert untrusted.locator(".jp-OutputArea style").count() == 0
