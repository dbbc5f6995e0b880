"""`checker review` as an instructor uses it, in real Chromium."""

import csv
import json
import shutil
import signal

import pytest
from classroom import CAVITY, needs_linux, notebook, run, write_files
from playwright.sync_api import expect, sync_playwright
from reviewing import PDF, Review, graded_copy

from checker.review.keys import key_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [needs_linux, pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def review(tmp_path, tmp_path_factory):
    with Review(graded_copy(tmp_path, tmp_path_factory)) as review:
        yield review


@pytest.fixture
def page(browser, review):
    context = browser.new_context()
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.goto(review.url)
    yield page
    context.close()
    assert not faults


def visit(page, *names, kind="question"):
    root = page.locator("body").get_attribute("data-root")
    origin = page.evaluate("location.origin")
    page.goto(f"{origin}{root}{kind}/{'/'.join(map(key_of, names))}")


def fill(page, box, points, comment, button):
    page.fill(f"#{box} [name=points]", points)
    page.fill(f"#{box} [name=comment]", comment)
    page.click(f"#{box} [name={button}]")
    return page.locator(f"#{box} .state")


def arrive_at(page, student):
    expect(page.locator("main h1").first).to_have_text(student)
    page.wait_for_load_state()


def test_a_group_shares_a_mark_and_a_student_keeps_their_own(page, review):
    assert "token" not in page.url
    expect(page.locator(".slips tr").first).to_contain_text("3 cavity Adding the precisions")
    page.click(".slips a")
    arrive_at(page, "bob")
    expect(fill(page, "own", "2,5", "", "stay")).to_have_text("Saved.")
    expect(fill(page, "shared", "1", "Divide <b>it</b> out", "stay")).to_have_text(
        "Saved for 2 of 3."
    )
    expect(page.locator("#exceptions")).to_contain_text("bob")
    expect(page.locator("#own [name=comment]")).to_have_value("Divide <b>it</b> out")
    said = "Divide <b>it</b> out"
    assert review.given("cavity") == {"bob": (2.5, said), "cy": (1, said), "josé": (1, said)}

    expect(page.locator("#reports")).to_have_text("Writing reports…")
    expect(page.locator("#reports")).to_have_text("Reports are up to date")
    with (review.out / "grades.csv").open(encoding="utf-8") as file:
        totals = {row["student"]: row["total"] for row in csv.DictReader(file)}
    assert (totals["bob"], totals["josé"]) == ("4.5", "1")
    assert "Divide &lt;b&gt;it&lt;/b&gt; out" in (review.out / "feedback/cy.html").read_text()

    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#shared [name=replace]")
    expect(page.locator("#own [name=points]")).to_have_value("1")
    page.click("#shared [name=clear]")
    expect(page.locator("#own [name=points]")).to_have_value("")
    assert review.given("cavity") == {}


def test_marking_by_keyboard_loses_nothing(page, review):
    visit(page, "derivation", "ada")
    expect(page.locator(".formula .mark")).to_have_text(["= holds", "= wrong"])
    expect(page.locator(".writing math msup").first).to_be_visible()
    page.keyboard.type("7\n")
    expect(page.locator("#own .state")).to_contain_text("more than this question is worth, 5")
    assert review.given("derivation") == {}
    page.reload()
    expect(page.locator("#own [name=points]")).to_have_value("7")
    page.keyboard.type("4")
    page.keyboard.press("Tab")
    page.keyboard.type("Good start")
    page.keyboard.press("Control+Enter")
    arrive_at(page, "bob")
    expect(page.locator("main")).to_contain_text("See the book.")
    expect(page.locator(".writing img")).to_have_js_property("naturalWidth", 1)
    # The 5 comes before the next page does, and must not make this mark 0.5.
    page.evaluate("""() => {
        const box = document.querySelector("#own [name=points]");
        document.execCommand("insertText", false, "0.");
        box.form.requestSubmit(box.form.elements.next);
        document.execCommand("insertText", false, "5");
    }""")
    arrive_at(page, "cut")
    page.keyboard.type("1")
    page.keyboard.press("ArrowDown")
    arrive_at(page, "cy")
    assert review.given("derivation") == {"ada": (4, "Good start"), "bob": (0, ""), "cut": (1, "")}

    review.stop(signal.SIGKILL)
    expect(fill(page, "own", "3", "Typed in vain?", "next")).to_contain_text("Not saved.")
    with Review(review.out, "--no-browser", "--port", str(review.address.port)) as again:
        page.goto(again.url)
        page.click("#drafts a")
        arrive_at(page, "cy")
        page.keyboard.press("Enter")
        arrive_at(page, "josé")
    students = json.loads((review.out / "results.json").read_text())["students"]
    assert {s["student"]: s["total"] for s in students if s["total"]} == {
        "ada": 9,
        "bob": 2,
        "cut": 1,
        "cy": 3,
    }


def test_students_work_is_shown_and_stays_inert(page, review):
    visit(page, "cavity", "josé")
    expect(page.locator(".listing")).to_contain_text(["def cavity", "def combined"])
    expect(page.locator("main")).not_to_contain_text("def idle")
    page.click("text=Whole notebook")
    expect(page.locator("main")).to_contain_text("def idle")

    for question, shown in [("cavity", "<b id=planted>"), ("derivation", "<script>document.title")]:
        visit(page, question, "<i>eve")
        expect(page.locator("main")).to_contain_text(shown)
        assert not page.locator("#planted, h1 i, main script, .writing :is(img, [href])").count()
    visit(page, "scan", "<i>eve")
    with page.expect_download() as download:
        page.evaluate("location = document.querySelector('a[download]').href")
    assert download.value.suggested_filename == "scan.html"
    visit(page, "scan", "ada")
    address = page.locator("iframe").evaluate("frame => frame.src")
    assert page.request.get(address).body() == PDF


def test_another_tab_and_a_regrade_are_noticed(page, review):
    visit(page, "cavity", "cy")
    other = page.context.new_page()
    other.goto(page.url)
    expect(fill(other, "own", "2", "", "stay")).to_have_text("Saved.")
    expect(fill(page, "own", "1", "", "stay")).to_contain_text("changed elsewhere")
    assert review.given("cavity") == {"cy": (2, "")}
    expect(fill(page, "shared", "0.5", "", "stay")).to_contain_text("Saved for 2 of 3")

    write_files(review.out.parent, {"class/bob.ipynb": notebook(CAVITY)})
    assert run("grade", "class", "--out", "out", cwd=review.out.parent).returncode == 0
    expect(page.locator("#banner")).to_contain_text("regraded")
    expect(fill(page, "shared", "0", "", "stay")).to_contain_text("This group has changed")
    assert review.given("cavity") == {"cy": (1, ""), "bob": (0.5, ""), "josé": (0.5, "")}
    page.click("text=Overview")
    expect(page.locator("tr", has_text="bob")).to_contain_text("a regrade moved it out of")
