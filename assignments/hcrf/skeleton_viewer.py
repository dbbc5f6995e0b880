"""Draws a recording as a strip of stick figures: `draw_recording(plt.gca(), sequences[0])`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

BONES = (
    *((0, 1), (1, 2), (1, 3), (1, 4)),
    *((3, 5), (5, 6), (4, 7), (7, 8)),
    *((0, 9), (9, 10), (0, 11), (11, 12)),
)
_SPACING = 1.3
# Seen from a little above and to one side, so that a reach towards the camera shows.
_VIEW = np.array([[1, 0], [0, 1], [0.5, -0.25]])
_HEAD = 2


def draw_recording(axes: Axes, recording: NDArray[np.floating], figures: int = 9) -> None:
    """Evenly spaced frames from left to right, each above its number."""
    times = np.linspace(0, len(recording) - 1, figures).round().astype(int)
    places = _SPACING * np.arange(figures)
    for place, joints in zip(places, recording[times] @ _VIEW, strict=True):
        joints[:, 0] += place
        axes.add_collection(LineCollection([joints[[*bone]] for bone in BONES], linewidths=2))
        axes.plot(*joints[_HEAD], "o", color="C0", markersize=8)
    axes.set(xlim=(-1, places[-1] + 1), ylim=(-1.15, 1.35), aspect="equal", yticks=[])
    axes.set_xticks(places, labels=[*map(str, times)])
