"""The review server's guards, its start and its end."""

import json
import os
import re
import signal
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from classroom import CAVITY, needs_linux, notebook, run
from reviewing import Review, graded_copy

from checker.review.desk import state_of_mark
from checker.review.keys import key_of
from checker.review.marking import NO_MARK

pytestmark = needs_linux
FORM = json.dumps({"points": "4", "comment": "", "seen": state_of_mark(NO_MARK)})


@pytest.fixture
def out(tmp_path, tmp_path_factory):
    return graded_copy(tmp_path, tmp_path_factory)


def log_in(review):
    """The pages' root, the path for marking ada's derivation, and the page's own headers."""
    cookie = review.ask(f"/?{review.address.query}").getheader("Set-Cookie")
    root = re.search("Path=([^;]+)", cookie)[1]
    assert "HttpOnly" in cookie and len(root) > 20
    headers = {"Cookie": cookie.partition(";")[0], "Origin": f"http://{review.address.netloc}"}
    return root, f"{root}mark/{key_of('derivation')}/{key_of('ada')}", headers


def total_of_ada(out):
    students = json.loads((out / "results.json").read_text())["students"]
    return next(entry["total"] for entry in students if entry["student"] == "ada")


def test_only_the_page_with_the_token_is_served(out):
    with Review(out) as review:
        [listener] = psutil.Process(review.process.pid).net_connections()
        assert listener.laddr.ip == "127.0.0.1"
        root, mark, ours = log_in(review)
        for path in ("/", "/?token=", "/?token=%ff", root, f"{root}students", f"{root}state", "/x"):
            refused = review.ask(path)
            assert refused.status == 403 and root.encode() not in refused.body
        assert review.ask(root, Cookie=ours["Cookie"][:-1]).status == 403
        assert review.ask(f"/?{review.address.query}", Host="other.test").status == 403
        for origin in ("null", "http://127.0.0.1:1", "http://other.test"):
            assert review.ask(mark, FORM, **ours | {"Origin": origin}).status == 403
        assert review.ask(mark, FORM, Cookie=ours["Cookie"]).status == 403
        assert review.ask(mark, FORM, Origin=ours["Origin"]).status == 403
        for body in (b"", b"[]", b'{"points": 4}', FORM.replace('""', r'"\ud800"').encode()):
            assert review.ask(mark, body, **ours).status == 400
        assert review.ask(f"{root}student/{key_of('nobody')}", **ours).status == 404
        assert review.given("derivation") == {}

        found = review.ask(f"{root}students?find=JOSE&page=99", **ours)
        assert "josé" in found.body.decode() and b"bob" not in found.body
        assert "default-src 'none'" in found.getheader("Content-Security-Policy")
        taken = run("review", out, "--no-browser", "--port", review.address.port)
        assert taken.returncode == 2 and "in use" in taken.stderr
        assert review.ask(mark, FORM, **ours).status == 200
    assert (review.process.returncode, total_of_ada(out)) == (0, 9)
    assert "Traceback" not in review.errors


def test_every_link_leads_to_a_page(out):
    with Review(out) as review:
        root, _, ours = log_in(review)
        paths = [root]
        for path in paths:
            reply = review.ask(path, **ours)
            assert reply.status in (200, 302), reply.body
            links = re.findall(r'(?:href|value)="(/[^"]+)"', reply.body.decode())
            paths += sorted(set(links) - set(paths))
    assert sum(path.count("/") == 4 and "/question/" in path for path in paths) == 6 * 4


def test_reports_that_cannot_be_written_are_written_next_time(out):
    (out / ".draft").mkdir()
    with Review(out) as review:
        _, mark, ours = log_in(review)
        assert review.ask(mark, FORM, **ours).status == 200
        assert review.stop(signal.SIGINT) == 2
    assert "Your marks are in the gradebook" in review.errors and total_of_ada(out) == 5
    (out / ".draft").rmdir()
    assert Review(out).stop() == 0
    assert total_of_ada(out) == 9


def test_marks_saved_during_a_regrade_reach_the_reports(out):
    (out / "../class/new.ipynb").write_text(notebook(CAVITY))
    with Review(out) as review, ThreadPoolExecutor() as pool:
        _, mark, ours = log_in(review)
        grading = pool.submit(run, "grade", "class", "--out", "out", cwd=out.parent)
        form, saves = json.loads(FORM), 0
        while not (saves and grading.done()):
            saves += 1
            reply = review.ask(mark, json.dumps(form | {"comment": f"try {saves}."}), **ours)
            assert reply.status == 200
            form["seen"] = json.loads(reply.body)["seen"]
            time.sleep(0.1)
    assert grading.result().returncode == 0 and total_of_ada(out) == 9
    assert f"try {saves}." in (out / "feedback/ada.html").read_text()
    assert (out / "feedback/new.html").exists()


def test_the_browser_gets_the_token_from_a_private_file(out, tmp_path):
    browser, log = tmp_path / "browser", tmp_path / "log"
    browser.write_text(f'#!/bin/sh\necho "$@" > {log}.part && mv {log}.part {log}\n')
    browser.chmod(0o700)
    with Review(out, "--port", "0", env=os.environ | {"BROWSER": str(browser)}) as review:
        deadline = time.monotonic() + 60
        while not log.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert "token" not in log.read_text()
        file = Path(urlsplit(log.read_text().strip()).path)
        assert review.url in file.read_text() and stat.S_IMODE(file.stat().st_mode) == 0o600
    assert not file.exists()


def test_a_folder_with_no_gradebook_is_refused(tmp_path):
    refused = run("review", "--json", cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no gradebook in graded" in refused.stderr
