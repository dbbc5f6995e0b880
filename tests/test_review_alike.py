"""Copies are found through disguises, and what is alike by nature is left alone."""

from dataclasses import replace
from pathlib import Path

import pytest
from classroom import CAVITY, SUM, Graded, needs_linux, notebook
from reviewing import Review

from benchmarks.disguises import disguised
from benchmarks.likeness import work_of
from checker.grading.book.gradebook import open_gradebook
from checker.grading.intake.identity import Identity
from checker.model.course import BUNDLED, Library
from checker.review import likeness
from checker.review.alike import search
from checker.review.definitions import Definitions
from checker.review.keys import key_of
from checker.review.published import script, solution_script
from checker.running.notebooks import read_notebook

TEXTBOOK = (Path(__file__).parent / "answers" / "textbook.py").read_text()
PARTS = ["gaussian_product", "clutter_normalizer", "clutter_moments", "clutter_site", "cavity"]
CONFIG = """exercises: {mml-6.10: {gaussian_product: 1}, prml-10.38: 1, prml-10.39: 1}\n"""


def names(pairs):
    return {frozenset((pair.first, pair.second)) for pair in pairs}


@needs_linux
def test_a_class_with_a_copy_a_group_and_the_published_solution(tmp_path):
    library = Library()
    solutions = (solution_script(library.by_part[name].solved_part(name)) for name in PARTS)
    published = "\n".join(each.code[0].source for each in solutions)
    files = {
        "ada.ipynb": notebook(TEXTBOOK),
        "bob.ipynb": notebook(disguised(TEXTBOOK, set(PARTS), seed=1)),
        "cy.ipynb": (BUNDLED / "notebooks/sample_class/right_scipy.ipynb").read_bytes(),
        "dee.ipynb": notebook(disguised(published, set(PARTS), seed=2)),
        "short.ipynb": notebook(CAVITY),
        "short too.ipynb": notebook(CAVITY),
    }
    out = Graded(tmp_path, files, config=CONFIG).out
    copied, from_solution = frozenset(("ada", "bob")), frozenset(("dee", None))
    with Review(out) as review:
        root = review.ask(f"/?{review.address.query}").getheader("Set-Cookie").split("Path=")[1]
        root, token = root.partition(";")[0], review.address.query
        while b"data-awaits-search" in (page := review.ask(f"{root}alike?{token}").body):
            assert review.process.poll() is None
        assert page.count(b"2 alike") == 2
        for pair in (("ada", "bob"), ("dee", None)):
            sides = review.ask(f"{root}pair/{'/'.join(map(key_of, pair))}?{token}").body
            assert sides.count(b"line same") > 20

    with open_gradebook(out) as book:
        assert names(search(book).pairs) == {copied, from_solution}
        (tmp_path / "given.py").write_text(TEXTBOOK)
        (tmp_path / "grading.yml").write_text(CONFIG + "data: given.py\n")
        assert copied not in names(search(book).pairs)

        (tmp_path / "grading.yml").unlink()
        found = search(book)
        assert names(found.pairs) == {copied, from_solution} and found.published.gaps

        roll = book.roll()
        roll |= {name: replace(roll[name], identity=Identity(group="team")) for name in copied}
        book.finish(book.last_run(), roll)
        assert names(search(book).pairs) == {from_solution}


@pytest.mark.parametrize("size", [2, 30, 400])
def test_a_copy_is_found_in_a_class_of_any_size(size):
    independent = read_notebook(BUNDLED / "notebooks/sample_class/right_scipy.ipynb")
    works = dict.fromkeys(map(str, range(size - 2)), work_of(Definitions([independent]), PARTS))
    for name, source in [("ada", TEXTBOOK), ("bob", disguised(TEXTBOOK, set(PARTS), size))]:
        works[name] = work_of(Definitions([script(name, source)]), PARTS)
    # What all the others wrote cannot be told from code that was handed out.
    assert names(likeness.alike_pairs(works, {})) == {frozenset(("ada", "bob"))}


def test_short_answers_are_alike_by_nature():
    work = work_of(Definitions([script("", CAVITY + SUM)]), ["cavity", "sum_features"])
    assert all(work.values()) and not likeness.alike_pairs({"ada": work, "bob": work}, work)


def test_a_ring_is_found_whole_without_comparing_every_pair(monkeypatch):
    compare, compared = likeness._Index.compare, []
    monkeypatch.setattr(
        likeness._Index, "compare", lambda *given: compared.append(1) or compare(*given)
    )
    common = frozenset(range(-20, 0))
    works = {
        f"{n:04}": {"part": common | frozenset(range(start, start + 150))}
        for n in range(1000)
        for start in [0 if n % 20 == 0 else 150 * n]
    }
    [ring] = likeness.rings(likeness.alike_pairs(works, {}))
    assert set().union(*names(ring)) == {f"{n:04}" for n in range(0, 1000, 20)}
    assert len(compared) < 15 * len(works)
