"""First uses of libraries, made once in the warm parent and not again for every student.

They import more modules, find fonts and fill caches, and leave nothing that a notebook can see.
"""

from collections.abc import Callable
from typing import Any


def _sympy(sympy: Any) -> None:
    x, y = sympy.symbols("rehearsed_x rehearsed_y")
    sympy.expand((x - 1) ** 2 / y).diff(x).subs(x, 2)
    (sympy.Matrix([[x, 1], [1, y]]) ** 2).det()


def _stats(stats: Any) -> None:
    stats.norm(0, 1).logpdf([0.0])
    stats.multivariate_normal.pdf([0.0], [0.0], [[1.0]])


def _pyplot(pyplot: Any) -> None:
    figure, axes = pyplot.subplots()
    axes.plot([0, 1], label="line")
    axes.legend()
    figure.colorbar(axes.imshow([[0, 1]]))
    pyplot.close(figure)


REHEARSALS: dict[str, Callable[[Any], None]] = {
    "sympy": _sympy,
    "scipy.stats": _stats,
    "matplotlib.pyplot": _pyplot,
}
