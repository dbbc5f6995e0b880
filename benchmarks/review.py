"""Times the review page in Chromium, on a class of 2,000: `python -m benchmarks.review [FOLDER]`.

The sample class is graded once, and its records are copied. FOLDER keeps the gradebook.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from checker.grading.book.gradebook import open_gradebook
from checker.grading.book.records import Graded
from checker.model.course import BUNDLED
from checker.reports.files import refresh_reports
from checker.review.alike import search

STUDENTS = 2_000
ROUNDS = 10
CHECKER = [sys.executable, "-m", "checker"]


def build(folder: Path) -> None:
    config, out = folder / "grading.yml", folder / "out"
    config.write_text((BUNDLED / "grading.yml").read_text() + "manual: {derivation: 5}\n")
    sample = BUNDLED / "notebooks" / "sample_class"
    command = [*CHECKER, "grade", str(sample), "--config", str(config), "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True)
    with open_gradebook(out) as book:
        run, roll, work = book.last_run(), book.roll(), book.work()
        assert run
        models = dict(zip((f"student {n:04}" for n in range(STUDENTS)), cycle(roll)))
        book.save([Graded(s, s, work[model], book.sources(model)) for s, model in models.items()])
        book.finish(run, {s: replace(roll[model], student=s) for s, model in models.items()})
        refresh_reports(book, out)


class Stopwatch:
    """Times what the instructor waits for, and the server's own share of it in CPU time."""

    def __init__(self, server: int) -> None:
        self.laps: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._server = psutil.Process(server)

    @contextmanager
    def __call__(self, what: str) -> Iterator[None]:
        started, used = time.perf_counter(), sum(self._server.cpu_times()[:2])
        yield
        used = sum(self._server.cpu_times()[:2]) - used
        self.laps[what].append((time.perf_counter() - started, used))


def go_through(page: Page, root: str, timed: Stopwatch, mark: str) -> None:
    with timed("overview"):
        page.goto(root)
    slip = page.locator(".slips a").first.evaluate("link => link.href")
    right = page.locator("header nav a").nth(1).evaluate("link => link.href")
    with timed("list of students"):
        page.goto(f"{root}students")
    with timed("a question"):
        page.goto(slip)
    page.fill("#own [name=points]", mark)
    with timed("save, and load the next student"), page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto(right)
    page.goto(page.locator(".group.right").first.evaluate("link => link.href"))
    page.fill("#shared [name=comment]", f"Well done {mark}")
    with (
        timed(f"save for a group ({page.inner_text('#shared h2')})"),
        page.expect_response("**/mark-group/**"),
    ):
        page.keyboard.press("Control+Enter")
    page.wait_for_selector("#shared [data-tone=saved]")


def measure(out: Path) -> None:
    command = [*CHECKER, "review", str(out), "--no-browser", "--json", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as driver:
        timed = Stopwatch(server.pid)
        try:
            with timed("start"):
                assert server.stdout
                url = json.loads(b"".join(iter(server.stdout.readline, b"}\n")) + b"}")["url"]
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(url)
            root = page.url
            # The search for alike work, and the writing of reports, run meanwhile.
            for number in range(ROUNDS):
                go_through(page, root, timed, f"0.{number + 1:02}")
        finally:
            server.terminate()
    for what, laps in timed.laps.items():
        wait, cpu = map(statistics.median, zip(*laps, strict=True))
        print(f"{what}: median {wait:.2f} s, slowest {max(laps)[0]:.2f} s; server CPU {cpu:.2f} s")
    with open_gradebook(out) as book:
        started = time.process_time()
        pairs = len(search(book).pairs)
    print(f"search for alike work: {time.process_time() - started:.1f} CPU s, {pairs} pairs")


def main() -> None:
    with tempfile.TemporaryDirectory() as spare:
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else spare)
        if not (folder / "out").exists():
            folder.mkdir(exist_ok=True)
            build(folder)
        measure(folder / "out")


if __name__ == "__main__":
    main()
