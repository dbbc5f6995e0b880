"""Texts and bytes as a few edits of something sound, since pure noise stops at the first check."""

from collections.abc import Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

# What encodings, terminals, spreadsheets, `str.isdigit` and `str.splitlines` treat specially.
ODD = [
    *"\0\x1b\r\n\t\x0c\x85\ud800\udc80\udfff\u2028\u202e\ufeff\ue000\u0301²٣½ßİﷺ😀'\"\\=",
    "<script>",
]


@dataclass(frozen=True)
class Edit:
    # Where, as a share of the length in thousandths.
    place: int
    cut: int
    inserted: str
    # A piece repeated to this length shows up work that grows faster than the text.
    length: int = 0


@dataclass(frozen=True)
class Text:
    """It stays short when printed, however long it is when spelled out."""

    start: str
    edits: Sequence[Edit] = ()

    def __str__(self) -> str:
        text = self.start
        for edit in self.edits:
            at = len(text) * edit.place // 1000
            times = max(1, edit.length // max(1, len(edit.inserted)))
            text = text[:at] + edit.inserted * times + text[at + edit.cut :]
        return text


def runs_of(pieces: Sequence[str], most: int) -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def edited(
    starts: st.SearchStrategy[str], pieces: Sequence[str], longest: int
) -> st.SearchStrategy[Text]:
    lengths = st.sampled_from([0] * 60 + [longest // 1000, longest // 100, longest // 30, longest])
    places, cuts = st.sampled_from(range(1001)), st.sampled_from([0, 0, 0, 1, 2, 5, 20])
    edits = st.builds(Edit, places, cuts, runs_of([*pieces, *ODD], 4), lengths)
    return st.builds(Text, starts, st.lists(edits, max_size=4))


Damage = Sequence[tuple[int, int, bytes]]
_NOISE = st.binary(max_size=4) | st.sampled_from([b"\xff" * 4, b"\0" * 4, b"\xff\xff\xff\x7f"])
damages: st.SearchStrategy[Damage] = st.one_of(
    *[st.just(())] * 2,
    st.lists(st.tuples(st.sampled_from(range(1000)), st.integers(-1, 4), _NOISE), max_size=3),
)


def damaged(data: bytes, damage: Damage) -> bytes:
    """Each blow is a place in thousandths, a count of bytes to lose, and bytes to put there."""
    for place, cut, noise in damage:
        at = len(data) * place // 1000
        # Offsets within a zip survive only if as many bytes come as go.
        data = data[:at] + noise + (data[at + (cut or len(noise)) :] if cut >= 0 else b"")
    return data
