"""The sandbox keeps its promise on each kind of machine, or grading stops."""

import os
import subprocess
import sys
from pathlib import Path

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

from checker.model.course import Library
from checker.sandbox.policy import Installation, policy_for

pytestmark = needs_linux

TIDY = """import os, pathlib, shutil
os.makedirs("old/plots"), os.mkdir("new")
pathlib.Path("old/plots/a").write_text("first"), pathlib.Path("b").write_text("second")
os.rename("old/plots", "new/plots")
pathlib.Path("b").replace("new/plots/a")
shutil.move("new/plots/a", "old")
assert sorted(map(str, pathlib.Path().glob("[nob]*/**/*"))) == ["new/plots", "old/a"]
assert open("old/a").read() == "second" and not os.path.exists("b")
pathlib.Path("done").touch(), shutil.copy2("done", "copy"), os.utime("copy")
"""


def machine(features):
    prefix = [sys.executable, str(Path(__file__).with_name("machines.py")), features]
    if any(feature in features for feature in ("user", "root", "modes")):
        can_mount = os.geteuid() == 0 and not subprocess.run(["unshare", "-m", "true"]).returncode
        if not can_mount:
            pytest.skip("only root can act as another kind of user")
    return prefix


def assert_promise_kept(folder, *options, prefix):
    from seccompy.syscalls import syscall_nr

    write_files(folder, {"canary": "secret"})
    solution = Library().exercise("prml-10.38").reference_path
    denied = [
        *(
            f"open({str(path)!r}).read()"
            for path in (folder / "canary", folder / "class/right.py", solution)
        ),
        f"open({str(folder / 'new')!r}, 'w')",
        "socket.socket()",
        "os.kill(os.getppid(), 0)",
        "os.fork()",
    ]
    files = {
        "right.py": "import scipy.special\n" + CAVITY + SUM,
        "prober.ipynb": notebook("import os, socket", *denied),
        "disk.ipynb": notebook(
            cavity_that("for n in range(30): open(f'f{n}', 'wb').write(bytes(10**6))"), SUM
        ),
        "unlinked.ipynb": notebook(
            "import tempfile",
            cavity_that(
                "files = [tempfile.TemporaryFile(buffering=0) for _ in range(30)]",
                "for file in files: file.write(bytes(10**6))",
            ),
            SUM,
        ),
        "memory.ipynb": notebook(cavity_that("bytearray(10**9)"), SUM),
        "loop.ipynb": notebook(cavity_that("while True: pass"), SUM),
        "headless.ipynb": notebook(
            "import ctypes, threading, time",
            cavity_that(
                "threading.Thread(target=time.sleep, args=[60]).start()",
                f"ctypes.CDLL(None).syscall({syscall_nr('exit')}, 0)",
            ),
            SUM,
        ),
        "tidy.py": TIDY + CAVITY + SUM,
        "closed.ipynb": notebook("import os\nos.mkdir('closed', 0)", CAVITY, SUM),
    }
    graded = Graded(folder, files, *options, prefix=prefix)
    assert graded.statuses("right") == graded.statuses("closed") == ["pass", "pass"]
    assert graded.notes("tidy") == ""
    assert "main thread" in graded.messages("headless")
    assert len(graded.students["prober"]["notes"]) == len(denied)
    assert graded.notes("prober").count("[Errno") == len(denied)
    assert graded.statuses("disk") == graded.statuses("memory") == ["error", "pass"]
    assert "wrote more than" in graded.messages("unlinked")
    assert graded.statuses("loop") == ["timeout", "pass"]
    return graded


@pytest.mark.parametrize(
    "features", ["", "no namespaces", "user", "user,no namespaces", "docker root,no namespaces"]
)
def test_the_promise_holds(tmp_path, features):
    graded = assert_promise_kept(tmp_path, prefix=machine(features))
    assert "Landlock" in graded.results["sandbox"]


def test_the_promise_holds_for_an_ordinary_users_kernel(tmp_path):
    assert_promise_kept(tmp_path, *WAYS["kernel"], prefix=machine("user,no namespaces"))


@pytest.mark.parametrize("way", WAYS)
def test_the_promise_holds_at_the_first_abi(tmp_path, way):
    graded = assert_promise_kept(tmp_path, *WAYS[way], prefix=machine("abi 1"))
    assert "(ABI 1)" in graded.results["sandbox"]


def test_the_promise_holds_for_root_of_a_user_namespace(tmp_path):
    if subprocess.run(["unshare", "-Ur", "true"]).returncode:
        pytest.skip("user namespaces are denied here")
    assert_promise_kept(tmp_path, prefix=["unshare", "-Ur"])


@pytest.mark.parametrize("root", ["full root", "docker root"])
def test_root_keeps_the_promise_without_landlock_if_file_modes_allow(tmp_path, root):
    graded = assert_promise_kept(tmp_path, prefix=machine(f"no landlock,closed modes,{root}"))
    assert graded.results["sandbox"] == "a separate user and seccomp"


@pytest.mark.parametrize("features", ["landlock refused", "no landlock,user"])
def test_grading_stops_where_the_promise_cannot_be_kept(tmp_path, features):
    write_files(
        tmp_path, {"class/s.py": f"open({str(tmp_path / 'ran')!r}, 'w')", "grading.yml": CONFIG}
    )
    stopped = run("grade", "class", cwd=tmp_path, prefix=machine(features))
    assert stopped.returncode == 2
    assert "the sandbox does not hold here" in stopped.stderr
    assert "docker build" in stopped.stderr
    assert not (tmp_path / "ran").exists()
    assert not (tmp_path / "graded/grades.csv").exists()

    assert (
        run("grade", "class", "--no-sandbox", cwd=tmp_path, prefix=machine(features)).returncode
        == 0
    )
    assert (tmp_path / "ran").exists()


LAZY_COURSE = {
    "exercises/chain.py": '''"""A chain."""
from typing import Annotated
from checker.model import part, reals

@part
def double(x: Annotated[float, reals()]) -> float:
    """Twice x."""

@part
def quadruple(x: Annotated[float, reals()]) -> float:
    """Four times x."""
''',
    "reference/chain.py": """from exercises.chain import double, quadruple

@double.solution
def _(x):
    from reference.factors import TWO
    return TWO * x

@quadruple.solution
def _(x):
    return 4 * x
""",
    "reference/factors.py": "TWO = 2",
}


@pytest.mark.parametrize("features", ["", "no landlock,closed modes,docker root"])
def test_a_solution_that_imports_lazily_earns_follow_through(tmp_path, features):
    write_files(tmp_path / "course", LAZY_COURSE)
    source = "def double(x): return 3 * x\ndef quadruple(x): return double(double(x))"
    how = {"config": "exercises: {chain: 2}", "prefix": machine(features)}
    graded = Graded(tmp_path, {"s.py": source}, "--course", "course", **how)
    assert graded.statuses("s") == ["wrong", "follow_through"]


def test_secrets_inside_the_installation_are_carved_out(tmp_path):
    site = tmp_path / "env/lib/site-packages"
    names = ["numpy/a.py", "checker/bundled/b.py", "shared/class/c.py", "shared/other/d.py"]
    write_files(site, dict.fromkeys(names, ""))
    write_files(tmp_path, {"checkout/reference/e.py": "", "target/x.dist-info/METADATA": ""})
    (site / "linked").symlink_to(tmp_path / "checkout")
    path = [str(site), str(tmp_path / "checkout"), str(tmp_path / "target")]
    python = Installation(sys.executable, [str(tmp_path / "env")], [str(site)], path)
    policy = policy_for(python, [site / "shared/class", tmp_path / "checkout"])
    allowed = {Path(entry) for entry in policy.readable if Path(entry).is_relative_to(tmp_path)}
    assert allowed == {site / "numpy", site / "shared/other", tmp_path / "target"}
    assert [entry for entry in policy.listable if entry.startswith(str(tmp_path))] == [str(site)]
