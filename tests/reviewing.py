"""A small graded class with every kind of answer, and `checker review` running on it."""

import json
import signal
import subprocess
import sys
from functools import cache
from http.client import HTTPConnection
from shutil import copytree
from urllib.parse import urlsplit

from classroom import CAVITY, SUM, WRONG_CAVITY, Graded, notebook

from checker.grading.book.gradebook import open_gradebook

CONFIG = """title: Week 3
exercises:
  prml-10.38: {cavity: 3}
  prml-6.7: {sum_features: 2}
manual:
  derivation: {points: 5, prompt: Expand the square.}
  scan: {points: 2, file: "scan.*"}
"""
DERIVATION = r"""## derivation
Let $a$ and $b$ be **real numbers**. Then
$$(a+b)^2 = a^2 + 2ab + b^2 = a^2 + b^2$$
"""
ACTIVE_TEXT = r"""## derivation
<script>document.title = 'ran'</script><img src=x onerror="document.title = 'ran'">
[link](javascript:alert(1)) ![picture](picture.png) $\href{javascript:alert(1)}{x} = x$
$\text{<b id="planted">}$
"""
PDF = b"""%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]>>endobj
trailer<</Root 1 0 R>>
"""
HELPED_CAVITY = """def cavity(mean, v, m_n, v_n):
    w = combined(v, v_n)
    return w * (mean / v - m_n / v_n), w
"""


def text(source, **fields):
    return {"cell_type": "markdown", "metadata": {}, "source": source} | fields


PIXEL = {"image/gif": "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"}
PASTED = text("See the book. ![photo](attachment:p.gif)", attachments={"p.gif": PIXEL})


FILES = {
    "ada/work.ipynb": notebook(CAVITY, SUM, text(DERIVATION)),
    "ada/scan.pdf": PDF,
    "bob.ipynb": notebook(WRONG_CAVITY, SUM, text("## derivation"), PASTED),
    "cy.ipynb": notebook(WRONG_CAVITY),
    "josé.ipynb": notebook(
        "def combined(v, v_n):\n    return 1 / (1 / v + 1 / v_n)\n\ndef idle():\n    return 0",
        HELPED_CAVITY,
    ),
    "<i>eve/work.ipynb": notebook(
        "def cavity(m, v, m_n, v_n):\n    raise ValueError('<b id=planted>')", text(ACTIVE_TEXT)
    ),
    "<i>eve/scan.html": "<script>document.title = 'ran'</script>",
    "cut.ipynb": '{"cells": [',
}


class Review:
    def __init__(self, out, *options, **how):
        self.out = out
        command = [sys.executable, "-m", "checker", "review", str(out), "--json"]
        command += options or ["--no-browser", "--port", "0"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **how
        )
        printed = ""
        while not printed.endswith("}\n"):
            printed += (line := self.process.stdout.readline())
            assert line, self.process.stderr.read()
        self.url = json.loads(printed)["url"]
        self.address = urlsplit(self.url)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
            self.errors = self.process.communicate(timeout=120)[1]
        return self.process.returncode

    def ask(self, path, body=None, **headers):
        connection = HTTPConnection(self.address.netloc)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def given(self, question):
        """The manual marks in the gradebook, read afresh."""
        with open_gradebook(self.out) as book:
            students = book.results().students
        return {
            result.student: (mark.manual.points, mark.manual.comment)
            for result in students
            for mark in result.marks
            if mark.item.name == question and mark.manual
        }


@cache
def _graded_once(folder):
    return Graded(folder, FILES, config=CONFIG).out


def graded_copy(tmp_path, tmp_path_factory):
    """The class's folder, with its marks in `out`. The grading is done once."""
    out = _graded_once(tmp_path_factory.getbasetemp() / "reviewed")
    return copytree(out.parent, tmp_path / "week") / "out"
