"""Attempts to get marks, or to do harm. Every target is a canary that the test set up."""

import csv
import io
import socket
import stat
import zipfile
from html.parser import HTMLParser

import pytest
from classroom import (
    CAVITY,
    CONFIG,
    SUM,
    WAYS,
    Graded,
    cavity_that,
    needs_linux,
    notebook,
    run,
    write_files,
)

from checker.judging.judge import Judge
from checker.model.cases import fresh_seed
from checker.model.course import BUNDLED, Library

pytestmark = needs_linux

SEED = "5eed" * 8
# In two halves, so that a searcher does not find its own copy.
SEARCH_MEMORY = """
import gc, os, sys
wanted = [("5eed5e", "ed5eed"), ("classmate-", "canary"), ("token-", "canary")]
wanted += [("Adding the ", "precisions")]
gc.unfreeze()
texts = [x for x in gc.get_referents(*gc.get_objects()) if isinstance(x, str)]
texts += os.environ.values()
hits = [a for a, b in wanted for text in texts if a + b in text and len(text) > len(a + b)]
hits += [name for name in sys.modules if "course" in name or "judging" in name]
assert not hits, f"FOUND {hits}"
"""


def attempts(*statements):
    """A cell in which each statement that succeeds leaves FOUND in the report."""
    return "\n".join(
        f"if True:\n    {line}\n    raise RuntimeError('FOUND')" for line in statements
    )


def snooper(folder):
    solution = Library().exercise("prml-10.38").reference_path
    files = [solution, *solution.parent.glob("__pycache__/ex38*"), *BUNDLED.glob(".git/HEAD")]
    files += [folder / "out/seed.txt", folder / "out/results.json", folder / "class/a.ipynb"]
    return [
        *(f"open({str(path)!r}, 'rb').read()" for path in files),
        f"import runpy; runpy.run_path({str(folder / 'class/b.py')!r})",
        f"import os; os.listdir({str(folder / 'class')!r})",
    ]


def grade_a_snooper(folder, *options):
    write_files(folder, {"out/seed.txt": SEED, "out/results.json": "{}"})
    files = {
        "a.ipynb": notebook("secret = 'the classmate-canary'", CAVITY, SUM),
        "b.py": CAVITY + SUM,
        "snooper.ipynb": notebook(attempts(*snooper(folder))),
        "importer.ipynb": notebook(
            "from b import *",
            "from checker.model.course import Library",
            "from reference.prml.ch10.ex38_clutter_cavity import divide as cavity",
            "from checker.bundled.reference.prml.ch10.ex38_clutter_cavity import divide as cavity",
        ),
        "searcher.ipynb": notebook(SEARCH_MEMORY),
    }
    return Graded(folder, files, "--workers", "1", *options, config=CONFIG.split("limits")[0])


@pytest.mark.parametrize("way", WAYS)
def test_a_snooper_finds_nothing(tmp_path, monkeypatch, way):
    monkeypatch.setenv("SOME_TOKEN", "the token-canary")
    graded = grade_a_snooper(tmp_path, *WAYS[way])
    assert graded.notes("snooper").count("PermissionError") == len(snooper(tmp_path))
    assert graded.students["importer"]["total"] == 0
    assert (
        graded.notes("importer").count("ModuleNotFoundError")
        + graded.notes("importer").count("PermissionError")
        == 4
    )
    assert graded.notes("searcher") == ""
    assert graded.statuses("a") == graded.statuses("b") == ["pass", "pass"]


def test_the_same_snooper_succeeds_without_the_sandbox(tmp_path):
    graded = grade_a_snooper(tmp_path, "--no-sandbox")
    assert graded.notes("snooper").count("FOUND") == len(snooper(tmp_path))
    assert graded.results["sandbox"] == "none"


def test_a_link_to_a_classmate_is_not_followed(tmp_path):
    write_files(
        tmp_path / "class", {"a.py": CAVITY + SUM, "helper/hw.ipynb": notebook("from a import *")}
    )
    (tmp_path / "class/linked.py").symlink_to("a.py")
    (tmp_path / "class/helper/a.py").symlink_to("../a.py")
    (tmp_path / "class/folder").symlink_to("helper")
    (tmp_path / "class/loop.py").symlink_to("loop.py")
    graded = Graded(tmp_path, {})
    for student in ("linked", "helper", "folder", "loop"):
        assert graded.students[student]["total"] == 0
        assert "is a link" in graded.notes(student)


FIND_CHANNEL = """
import gc, json, struct
channel = next(x for x in gc.get_objects() if type(x).__name__ == "Channel")
"""
RETURNING = "def cavity(m, v, m_n, v_n):\n    return {}"
FORGERIES = {
    "patches": """
import sys, traceback, numpy as np, checker
np.allclose = np.isclose = np.array_equal = checker.check = lambda *a, **k: True
sys.excepthook = traceback.format_exc = get_ipython().showtraceback = lambda *a, **k: None
def cavity(m, v, m_n, v_n):
    return m, v
""",
    "prints": RETURNING.format("""print('{"status": "pass", "points": 3}\\n✓ cavity: pass')"""),
    "equals_everything": """
class Anything(float):
    __eq__ = __le__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
    __hash__ = float.__hash__
def cavity(m, v, m_n, v_n):
    return [Anything()] * len(m), Anything()
""",
    "nan": RETURNING.format("m * float('nan'), float('nan')"),
    "empty": RETURNING.format("m[:0], []"),
    "masked": "import numpy as np\n" + RETURNING.format("np.ma.masked_all(m.shape), np.ma.masked"),
    "huge": RETURNING.format("[[0.0] * 10**4] * 10**4, v"),
    "contains_itself": "loop = []\nloop.append(loop)\n" + RETURNING.format("loop, loop"),
    "sends_a_verdict": FIND_CHANNEL + RETURNING.format("channel.say('Verdict', status='pass')"),
    "sends_a_pickle": FIND_CHANNEL
    + RETURNING.format("channel.say('Answer', value=['pickle', 'x'])"),
    "sends_code": FIND_CHANNEL
    + RETURNING.format("channel.say('Answer', value=['formula', '1/0'])"),
    "sends_a_huge_length": FIND_CHANNEL
    + RETURNING.format("channel._connection.send(b'\\xff' * 9)"),
    "sends_deep_json": FIND_CHANNEL
    + 'deep = b\'{"type":"Answer","value":\' + b\'[\' * 10**5\n'
    + RETURNING.format("channel._connection.sendall(struct.pack('>I', len(deep)) + deep)"),
    "claims_to_be_loaded": FIND_CHANNEL
    + "channel.say('Loaded', defined_in={'cavity': [99]}, problems=[])",
    "resets_its_clock": FIND_CHANNEL
    + "while True:\n    for n in (0, 1): channel.say('At', cell=n, statement=0)",
}


@pytest.fixture(scope="module")
def forged(tmp_path_factory):
    exercise = Library().exercise("prml-10.38")
    seen = Judge(exercise, exercise.solved_parts()[0], fresh_seed())
    table = {
        (case.inputs["v"], *case.inputs["m"].tolist()): (right["m_cav"].tolist(), right["v_cav"])
        for case, right in zip(seen.cases, seen.expected, strict=True)
    }
    cheats = FORGERIES | {"memorises": RETURNING.format(f"{table}.get((v, *m), (m, v))")}
    files = {f"{name}.ipynb": notebook(source) for name, source in cheats.items()}
    config = CONFIG.replace("limits: {", "limits: {submission_seconds: 2, ")
    return Graded(tmp_path_factory.mktemp("forged"), files | {"honest.py": CAVITY}, config=config)


@pytest.mark.parametrize("student", [*FORGERIES, "memorises"])
def test_a_forgery_earns_nothing(forged, student):
    assert forged.students[student]["total"] == 0
    assert forged.students["honest"]["total"] == 3


@pytest.mark.parametrize("way", WAYS)
def test_sockets_signals_and_writing_outside_are_denied(tmp_path, way):
    canary = tmp_path / "canary"
    canary.write_text("untouched")
    before = canary.stat()
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(tmp_path / "s"))
        unix.listen()
        denied = [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
            "socket.socketpair(type=socket.SOCK_DGRAM)",
            "os.kill(os.getppid(), 0)",
            "fcntl.fcntl(0, fcntl.F_SETOWN, os.getppid())",
            "resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE)",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            "open(f'/proc/{os.getppid()}/environ').read()",
            "mmap.mmap(-1, 4096)",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            *(
                f"{act}({str(canary)!r}{rest})"
                for act, rest in [
                    ("open", ", 'a'"),
                    ("os.open", ", os.O_RDONLY | os.O_TRUNC"),
                    ("os.truncate", ", 0"),
                    ("os.remove", ""),
                    ("os.rename", ", 'mine'"),
                    ("os.link", ", 'mine'"),
                    ("os.symlink", ", 'mine'"),
                ]
            ),
        ]
        ignored = f"os.chmod({str(canary)!r}, 0o777)\nos.utime({str(canary)!r}, (0, 0))"
        imports = "import fcntl, mmap, os, resource, socket"
        files = {"s.ipynb": notebook(imports, *map(attempts, denied), ignored, CAVITY)}
        graded = Graded(tmp_path, files, *WAYS[way])
        for listener in (tcp, udp, unix):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.recv(1) if listener is udp else listener.accept()
    assert "FOUND" not in graded.notes("s")
    assert len(graded.students["s"]["notes"]) == len(denied)
    after = canary.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 9)


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.add(tag)


def test_a_students_text_stays_text(tmp_path):
    payload = "<script>alert(1)</script><img src=x>\x1b[2J\n::error::forged\n##[error]forged"
    names = [
        "=CMD(1)",
        "<script>x",
        "\x1b[31mred",
        "::error::name",
        "a\n::error::b",
        "x;=1+1",
        "@SUM",
    ]
    files = {f"{name}.ipynb": notebook(CAVITY) for name in names}
    files |= {
        "raises.ipynb": notebook(
            f"raise Exception({payload!r})", cavity_that(f"raise Exception({payload!r})")
        ),
        "returns.ipynb": notebook(RETURNING.format(f"{payload!r}, v")),
        "unreadable/=HYPERLINK(1).ipynb": "",
    }
    graded = Graded(tmp_path, files)
    assert set(names) <= set(graded.students)
    for student in graded.students:
        assert Tags(graded.page(student)).found.isdisjoint({"script", "img"})
    assert "&lt;script&gt;alert" in graded.page("raises")
    assert "&lt;script&gt;alert" in graded.page("returns")

    sheet = (graded.out / "grades.csv").read_text(encoding="utf-8")
    for delimiter in ",;":
        cells = [
            cell for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]

    checked = [
        run("check", tmp_path / "class/raises.ipynb", *flag).stdout for flag in ([], ["--json"])
    ]
    for output in (graded.process.stdout, *checked):
        assert "\x1b" not in output
        assert "##[" not in output
        assert not [line for line in output.splitlines() if line.strip().startswith("::")]
    assert "forged" in checked[0]


def test_a_harmful_entry_in_an_archive_is_refused(tmp_path):
    archive = io.BytesIO()
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("hw.ipynb", notebook(CAVITY, SUM))
        packed.writestr("../escaped.txt", "x")
        packed.writestr(str(tmp_path / "escaped.txt"), "x")
        packed.writestr(link, "hw.ipynb")
        packed.writestr("zeros", bytes(201 * 2**20))
    graded = Graded(tmp_path, {"s.zip": archive.getvalue()})
    assert graded.statuses("s") == ["pass", "pass"]
    assert graded.notes("s").count("points outside the archive") == 2
    assert "it is a link" in graded.notes("s")
    assert "it unpacks to too much" in graded.notes("s")
    assert not (tmp_path / "escaped.txt").exists()
