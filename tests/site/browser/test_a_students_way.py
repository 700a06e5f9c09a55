"""From one day to the next: the front page, the id, and a Python that is ready to go on."""

from playwright.sync_api import expect

from site_driver import Lesson, open_lesson


def test_the_front_page_follows_the_work_and_the_id_is_asked_once(visitor, small, tmp_path):
    page = visitor.new_page()
    page.goto(small.url)
    expect(page.locator(".due")).to_have_text("Due Thu 5 Jan 2040, 17:00 CET")
    expect(page.locator(".progress:visible")).to_have_count(0)
    page.wait_for_function("frames[0]?.jupyterapp")
    page.evaluate("frames[0].loadedOnTheFrontPage = true")
    page.get_by_role("link", name="Start the first lesson").click()
    lesson = Lesson(page)
    assert page.url.endswith("lessons/a/a.html") and lesson.frame.evaluate("loadedOnTheFrontPage")
    with visitor.expect_page() as sheet:
        lesson.cell("top").locator("a[href*='files/a/sheet.html']").click()
    expect(sheet.value.locator("p")).to_have_text("To print")
    sheet.value.close()
    lesson.answer({"student": 'student = "Åda 1"', "total": "total = dict(n=11)", "why": "So."})
    lesson.run_all()
    lesson.wait_until_saved()

    page.go_back()
    card = page.locator("#progress-0")
    expect(card).to_contain_text("1 of 1 checks right · 2 of 2 points from checks · 1 of 1 written")
    expect(card).to_contain_text("Not downloaded")
    expect(page.locator("#standing")).to_contain_text("Your id is Åda 1. By the checks, you have 2")
    expect(page.locator("#go-on")).to_have_text("Go on with Lesson b")
    page.get_by_role("link", name="Lesson a", exact=True).click()
    lesson = Lesson(page)
    expect(lesson.cell("summary")).to_contain_class("jp-mod-active")  # where Run All left off
    expect(lesson.output("check")).to_contain_text("Right")
    lesson.type("total", "total = dict(n=12)")
    expect(lesson.output("check")).not_to_contain_text("Right")
    lesson.download(tmp_path / "a.ipynb")
    expect(page.locator("#notice")).to_contain_text("0 of 1 checks")
    page.get_by_role("link", name="Next lesson").click()
    page.wait_for_url("**/b.html")
    lesson = Lesson(page)
    assert lesson.source("student") == 'student = "Åda 1"'
    expect(lesson.output(lesson.add("student.upper()"))).to_contain_text("ÅDA 1")
    page.get_by_role("link", name="All lessons").click()
    expect(card).to_contain_text("Downloaded")
    expect(page.locator("#progress-1")).to_contain_text("Not downloaded")


def test_python_goes_on_after_an_error_a_night_and_an_endless_cell(visitor, small, tmp_path):
    lesson = open_lesson(visitor, small, "a")
    lesson.type("student", "student = 1 / 0")
    lesson.type("total", "total = dict(n=11)")
    lesson.run_all()
    expect(lesson.output("student")).to_contain_text("ZeroDivisionError")
    expect(lesson.output("check")).to_contain_text("Right")
    expect(lesson.output("summary")).to_contain_text("why")
    lesson.add("yesterday = 21")
    lesson.download(file := tmp_path / "a.ipynb")
    lesson.wait_until_saved()
    lesson.reload()
    endless = lesson.add("yesterday * 2")
    expect(lesson.output(endless)).to_contain_text("42")

    def hang():
        lesson.type(endless, "print('begun')\nwhile True: pass")
        lesson.page.keyboard.press("Control+Enter")
        expect(lesson.output(endless)).to_contain_text("begun")

    hang()
    lesson.command("kernelmenu:interrupt")
    expect(lesson.output(endless)).to_contain_text("You stopped this cell")
    expect(lesson.output(lesson.add("yesterday * 3"))).to_contain_text("63")
    hang()
    lesson.frame.locator("[data-jp-item-name=interrupt]").click()
    expect(lesson.cell(endless).locator(".jp-InputPrompt")).not_to_contain_text("*")
    expect(lesson.output(lesson.add("yesterday * 4"))).to_contain_text("84")
    hang()
    assert "is back" in lesson.bring_back(file)
    expect(lesson.output(lesson.add("yesterday * 5"))).to_contain_text("105")


def test_more_packages_load_when_first_imported(visitor, small, editions):
    def fetched():
        names = "contourpy", "matplotlib-", "pyplot_needs"
        return [name for name in names if any(name in path for path, _ in small.sent)]

    small.folder = editions[1]
    assert not [*editions[1].rglob("unasked*")]
    lesson = open_lesson(visitor, small, "a")
    lesson.run_all()
    expect(lesson.output("picture")).to_contain_text("drawn")
    assert fetched() == []
    expect(lesson.output(lesson.add("import matplotlib; matplotlib.name"))).to_contain_text(
        "stand-in"
    )
    assert fetched() == ["matplotlib-", "pyplot_needs"]
    # As a library would import it: no line of the cell names it. Its code is compiled C++.
    code = "len(__import__('contourpy').contour_generator(z=[[0, 0], [1, 1]]).lines(0.5)) + 776"
    small.lost = ["contourpy"]
    expect(lesson.output(lesson.add(code))).to_contain_text("contourpy did not arrive")
    small.lost = []
    expect(lesson.output(lesson.add(code))).to_contain_text("777")


def test_an_answer_whose_cell_has_since_failed_is_not_called_right(visitor, small):
    lesson = open_lesson(visitor, small, "a")
    lesson.type("total", "total = dict(n=11)")
    lesson.run("total", "check")
    expect(lesson.output("check")).to_contain_text("Right")
    lesson.type("total", "total = dict(n=11,0)")
    lesson.run("total", "check")
    expect(lesson.output("check")).to_contain_text("stopped with an error")
