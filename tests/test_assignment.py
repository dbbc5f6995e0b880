"""`grading.yml`, as people write it and miswrite it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment

CLEAN = "title: Über\nexercises:\n  prml-10.39: 10\n  mml-6.10: {gaussian_product: 6}\n"


def read(folder, content):
    path = folder / "grading.yml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_assignment(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("  ", "\t"),
        "# Homework\n---\n\n" + CLEAN + "limits:\n\n",
        CLEAN.replace("title", "Title").replace("prml", "PRML").replace(": 10", ': "10.0"'),
    ],
)
def test_points_are_shared_or_given_to_the_named_parts(tmp_path, content):
    scheme = read(tmp_path, content).scheme
    assert (scheme.title, scheme.points) == ("Über", 16)
    assert [item.points for item in scheme.items] == [10 / 3, 10 / 3, 10 / 3, 6]
    assert scheme.items[-1].name == "gaussian_product"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("title: x", "`exercises:` is missing"),
        ("- a\n- b", "should hold lines"),
        ("exercises:", "should hold lines such as"),
        ("exercises: [mml-6.10]", "should hold lines such as"),
        ("exercises: {", "not valid YAML"),
        (CLEAN + "\tprml-6.7: 1", "line 5: this is not valid YAML: indent with spaces"),
        ("exercises:\n  mml-6.10: {gaussian_product: {z: 1, c: 1}}", "also needs points for C"),
        ("exercises:\n  prml-6.7: {sum_features: {z: 1}}", "is judged as a whole"),
        (CLEAN + "bonus: {prml-10.39: 1}", "prml-10.39 is given twice"),
        (CLEAN + "manual: {clutter_site: 1}", "both have a part called clutter_site"),
        (CLEAN + "manual: {proof: {file: a.pdf}}", "needs `points:`"),
        (CLEAN + "data: absent.csv", "there is no data file"),
        (CLEAN + "data: ../secret.csv", "must be a file or a folder beside"),
        (CLEAN + "starter: gaussian_product", "cannot be handed out solved"),
        (b"title: \xdcber", "not UTF-8"),
        ("[" * 5000, "nested too deeply"),
        ("exercise:\n  mml-6.10: 1", "Did you mean exercises?"),
        ("exercises:\n  6.10: 1", "line 2: There is no exercise '6.10'. Did you mean mml-6.10"),
        ("exercises:\n  mml-6.10: 1\n  MML-6.10: 2", "line 3: MML-6.10 is given twice"),
        ("exercises:\n  mml-6.10: {gausian_product: 1}", "Did you mean gaussian_product?"),
        ("exercises:\n  mml-6.10: {}", "should hold lines"),
        *(
            (f"exercises:\n  mml-6.10: {n}", "needs a number")
            for n in ("", "ten", "-1", "nan", "2,5", "true")
        ),
        (CLEAN + "limits: {cell_second: 3}", "Did you mean cell_seconds?"),
        (CLEAN + "limits: {part_seconds: 0}", "more than 0"),
        (CLEAN + "limits: {memory_mb: 2}", "at least 64"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, words):
    with pytest.raises(UsageError) as raised:
        read(tmp_path, content)
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)


PIECES = [
    "exercises",
    "limits",
    "mml-6.10",
    ": ",
    "\n",
    "  ",
    "{",
    "}",
    "[",
    "]",
    "1",
    "&a ",
    "*a",
    "? ",
    "!!x ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_text_is_read_or_refused_with_a_message(tmp_path_factory, pieces):
    try:
        assert read(tmp_path_factory.getbasetemp(), "exercises: " + "".join(pieces)).scheme.items
    except UsageError as error:
        assert "grading.yml" in str(error)
