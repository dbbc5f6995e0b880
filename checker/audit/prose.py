"""Reads what the sentences around the formulas say about their symbols."""

import re

from checker.audit.statements import Section, Statement
from checker.audit.traits import Glossary, Traits, flagged
from checker.audit.tree import Node, letter_of

_MEANINGS = [
    (re.compile(pattern), traits)
    for pattern, traits in {
        r"\bmatri(x|ces)|invertible|non-?singular|hessian": Traits(kind="matrix"),
        r"\bvectors?\b": Traits(kind="vector"),
        r"\bscalars?\b|\bnumbers?\b": Traits(kind="scalar"),
        r"definite|\bs?pd\b|\bpsd\b|(covariance|precision|gram|kernel) matri": Traits(
            "matrix", flags=frozenset({"definite"})
        ),
        r"covariances?\b|precisions?\b|variances?\b": flagged("definite"),
        r"(?<!skew-)(?<!anti)(?<!anti-)\bsymmetric|hessian": flagged("symmetric"),
        r"skew|anti-?symmetric": flagged("skew"),
        r"\bdiagonal\b(?! (entr|elem))": flagged("diagonal"),
        r"orthogonal(?! (to|proj))|orthonormal (col|matri)|rotation": flagged("orthogonal"),
        r"orthonormal(?! col| matri)": flagged("orthonormal"),
        r"lower.triangular": flagged("lower"),
        r"upper.triangular": flagged("upper"),
        r"\bsquare\b|invertible|non-?singular": flagged("square"),
        r"\bunit (vector|norm|length)": flagged("unit"),
        r"integers?\b|\bindex\b|natural number": flagged("integer"),
        r"\bbinary\b": flagged("binary"),
        r"\breal\b|arbitrary": flagged("real"),
        r"\bfixed\b|constants?\b|deterministic|non-?random": flagged("constant"),
        r"(?<!non-)\brandom\b": flagged("random"),
        r"(?<!\S)(positive|non-?negative)(?![ -](semi|def))|standard deviation": Traits(low=0),
        r"(?<!\S)negative(?![ -](semi|def|log))": Traits(high=0),
        r"(sums?|summing|adds?|adding)( up)? to (one|1|unity)|mixing|responsibilit|probability vec"
        r"|mixture weights": flagged("simplex"),
        r"probabilit(y|ies)\b": Traits(low=0, high=1),
        r"one-hot|1-of-|one-of-": flagged("simplex", "binary"),
        r"eigen|singular va|orthonormal(?! col| matri)|orthogonal to|idempotent|project|commut"
        r"|cholesky|inverse of|root|solution|solves|optim|m(in|ax)imi[sz]|m(in|ax)imum|stationary"
        r"|\b(mean|average|sum|mode|median|number|columns?|rows?|rank|trace) of|sample|empirical"
        r"|cent(e|r)red|normali[sz]|stochastic|permutation|indicator|residual|estimat"
        r"|satisf|complex|imaginary|(?<!non-)\bzero|\bones\b|"
        r"(standard|canonical) basis|equal|negative.definite|\bodd\b"
        r"|\beven\b|(?<!non)(?<!non-)singular|(?<!data )\bset\b|\bevents?\b|operator"
        r"|pseudo": flagged("unread"),
    }.items()
]
_NEGATED = re.compile(
    r"\b(not|nor|neither|non-(?=sym|diag|square))( necessarily| assumed| be)* ?\w+"
)
_GROUP = re.compile(r"⟦\d+⟧(?:(?:\s*,\s*|\s*,?\s+and\s+)⟦\d+⟧)*")
_STARTS_A_DESCRIPTION = re.compile(
    r"\s*,?\s*(be|is|are|were|has|have|denotes?|sums?|adds?|an?|both|all|as|to be|for the|real"
    r"|positive|symmetric|diagonal|orthogonal|invertible|square|fixed|constant|binary"
    r"|with (orth|pos|unit))\b"
)
_ENDS_A_DESCRIPTION = re.compile(
    r"[;:.]|\b(let|while|where|then|so|we|put|define|write|fix|treat|but|if|since|and the)\b"
)
_ENDS_AN_EPITHET = re.compile(
    r"[;:.,⟧]|\b(the|an?|and|let|with|be|is|are|for|to|by|that|in|on|of|then|where|as|if|from)\b"
)
_SHAPE = re.compile(r"⟨(\w+)×(\w+)⟩")
_ARGUMENT = re.compile(
    r"(?:respect to|depend(?:s|ing|ent|ence)? on|involv\w+|function of|independent of|contain\w*"
    r"|constant in|terms in|proportional\w* in)\s+(?:the \w+ )?(?=⟦)"
)


class Prose:
    """A section's sentences, with ⟦n⟧ standing for its nth formula."""

    def __init__(self, section: Section) -> None:
        self._formulas: list[list[Statement]] = []
        pieces = []
        for piece in section.flow:
            if isinstance(piece, str):
                pieces.append(re.sub(r"[⟦⟧*]|\\[a-z]+\{[a-z]*\}|\\[a-z]+|[{}]", " ", piece.lower()))
            elif literal := _as_words(piece):
                pieces.append(literal)
            elif piece and piece[0].passage.kind == "inline":
                pieces.append(f"⟦{len(self._formulas)}⟧")
                self._formulas.append(piece)
            else:
                pieces.append(" ; ")
        self.text = " ".join("".join(pieces).split())

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def arguments(self) -> list[tuple[int, set[str]]]:
        """Where the text names the variables that ∝ and "+ const" are about."""
        found = []
        for phrase in _ARGUMENT.finditer(self.text):
            if group := _GROUP.match(self.text, phrase.end()):
                letters = {letter_of(subject) for subject, _ in self._subjects(group[0])}
                found.append((self._statements(group[0])[0].order, letters))
        return found

    def moments(self) -> list[tuple[Node, Node | None, Node]]:
        """Variables said to have a mean and a variance; a mean of None is zero."""
        pattern = (
            r"(⟦\d+⟧)[^⟦.;]{1,80}?(?:zero[ -]mean|mean (?:zero|0)|mean (?:vector )?(⟦\d+⟧)),? and"
            r" (?:co)?variance (?:matrix )?(⟦\d+⟧)"
        )
        found = []
        for phrase in re.finditer(pattern, self.text):
            mean, spread = (self._statements(m or "") for m in phrase.groups()[1:])
            centre, width = mean[0].sides[0].node if mean else None, spread[0].sides[0].node
            if width and (centre or not mean):
                found += [(subject, centre, width) for subject, _ in self._subjects(phrase[1])]
        return found

    def describe(self, glossary: Glossary) -> None:
        groups = list(_GROUP.finditer(self.text))
        sentence: list[Node] = []
        for place, group in enumerate(groups):
            start = groups[place - 1].end() if place else 0
            end = groups[place + 1].start() if place + 1 < len(groups) else len(self.text)
            before, after = (
                self.text[start : group.start()][-200:],
                self.text[group.end() : end][:200],
            )
            description = ""
            if _STARTS_A_DESCRIPTION.match(after):
                description = _ENDS_A_DESCRIPTION.split(after)[0]
                if description == after and end < len(self.text):
                    # Its last words may belong to the next symbol.
                    description = re.split(r"(?:,| and| with) (?=[^,]*$)(?!.* and )", after)[0]
            epithet = _ENDS_AN_EPITHET.split(before)[-1]
            traits = _meaning(f"{epithet} {description}")
            subjects = self._subjects(group[0])
            signed = {id(s.sides[0].node) for s in self._statements(group[0]) if s.signs}
            for position, (subject, is_family) in enumerate(subjects):
                # In "let a > 0 and A be symmetric", nothing more is said of a.
                has_sign = id(subject) in signed and position + 1 < len(subjects)
                glossary.note(subject, flagged() if has_sign else traits, is_family)
                if traits != Traits() or re.search(r"(let|fix|for)( \w+)? $", before):
                    glossary.note(subject, flagged("described"), is_family)
            sentence = [*([] if "." in before else sentence[-20:]), *(s for s, _ in subjects)]
            if re.search(r"(both|all) ⟨", description):
                for subject in sentence:
                    glossary.note(subject, Traits(shape=traits.shape))

    def _statements(self, text: str) -> list[Statement]:
        return [s for n in re.findall(r"⟦(\d+)⟧", text) for s in self._formulas[int(n)]]

    def _subjects(self, text: str) -> list[tuple[Node, bool]]:
        statements = self._statements(text)
        nodes = [
            next((d.node for d in s.sides if d.node and d.node.op != "num"), None)
            for s in statements
        ]
        is_family = any(node and node.op == "dots" for node in nodes)
        return [(node, is_family) for node in nodes if node and letter_of(node)]


def _as_words(formula: list[Statement]) -> str:
    """A shape or a digit reads as part of the sentence."""
    texts = [t.text for s in formula if not s.signs for t in s.sides[0].tokens]
    if len(formula) == 1 and len(texts) == 3 and texts[1] == "\\times":
        return f"⟨{texts[0]}×{texts[2]}⟩"
    return texts[0] if len(formula) == 1 and texts in (["0"], ["1"]) else ""


def _meaning(words: str) -> Traits:
    words = _NEGATED.sub("", words)
    traits = Traits()
    if shape := _SHAPE.search(words):
        traits = Traits("matrix", shape.groups())
        if shape[2] == "1":
            traits = Traits("vector", (shape[1],))
    for pattern, meaning in _MEANINGS:
        if pattern.search(words):
            traits |= meaning
    return traits
