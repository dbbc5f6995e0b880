"""Gives each piece of notation one spelling, and drops what is only typography.

A letter's font is a prefix: `!` for bold, `@` for script and `#` for blackboard. Upright words
start with `"`, and the edges of a matrix are `\\begin:NAME` and `\\end`.
"""

import re
import unicodedata

from checker.audit.limits import MAX_DEPTH, MAX_TOKENS, Unreadable
from checker.audit.macros import Token, comes_next, take_argument


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


def _greek() -> dict[str, str]:
    names = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma"
    letters: dict[str, str] = {}
    for name in f"{names} tau upsilon phi chi psi omega".split():
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
        letters |= {f"\\{name}": small, f"\\var{name}": small}
        letters |= {f"\\{name.title()}": small.upper(), f"\\var{name.title()}": small.upper()}
    return letters | {"\\varphi": "ϕ", "\\ell": "ℓ"}


_SYNONYMS = _greek() | {
    spelling: meaning
    for meaning, spellings in {
        "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac \flatfrac",
        "\\binom": r"\dbinom \tbinom",
        "\\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots ... …",
        "\\top": r"\intercal \transpose ⊤",
        "\\cdot": r"\cdotp · ⋅",
        "\\times": r"\cross ×",
        "*": r"\ast \star",
        "|": r"\vert",
        "\\|": r"\Vert \parallel ‖",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "-": "− –",
        "/": r"\div",
        "∝": r"\propto \varpropto",
        "≈": r"\approx \simeq",
        ":=": r"\coloneqq \triangleq \equiv \doteq \defeq ≡",
        "≤": r"\le \leq \leqslant",
        "≥": r"\ge \geq \geqslant",
        "<": r"\lt",
        ">": r"\gt",
        "≠": r"\ne \neq",
        "\\quad": r"\qquad \forall",
        "\\implies": r"\Rightarrow \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow"
        r" \leftrightarrow \therefore \Leftarrow",
        "\\\\": r"\cr \newline",
        "P": r"\Pr",
        "\\neg": r"\lnot",
        "”": '"',  # A plain quote would pass for the start of a word.
    }.items()
    for spelling in spellings.split()
}
_FONTS = (
    dict.fromkeys(_commands("mathbf boldsymbol bm pmb vec vb mathbfit symbf bold"), "!")
    | dict.fromkeys(_commands("mathcal mathscr"), "@")
    | dict.fromkeys(_commands("mathbb mathbbm mathds Bbb"), "#")
)
_SWITCHES = {"\\bf": "!", "\\boldmath": "!", "\\cal": "@"}
_UPRIGHT = _commands("text textrm mathrm operatorname mbox textit mathsf mathit textsf textnormal")
_IGNORED = {" ", "~", "\\ ", "\\\n", "\\,", "\\;", "\\:", "\\!", "\\>", "$"} | _commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag mathop mathrel mathbin it"
    " thinspace enspace allowbreak qedhere boxed ensuremath hfill small mathnormal lefteqn smash"
)
_IGNORED_WITH_ARGUMENT = _commands("label tag color textcolor phantom vphantom hphantom vspace")
_SIZES = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_MATRICES = ("matrix", "pmatrix", "bmatrix", "vmatrix", "Bmatrix", "smallmatrix", "array", "cases")
_WORDS = _commands(
    "exp log ln det tr Tr trace sin cos tan sinh cosh tanh arctan arcsin arccos max min erf cot sec"
)


def is_letter(text: str) -> bool:
    return len(bare := text.lstrip("!@#")) == 1 and bare.isalpha()


def respell(tokens: list[Token]) -> list[Token]:
    if len(tokens) > 4 * MAX_TOKENS:
        raise Unreadable("the formula is too long")
    return _respell(tokens, "", 0)


def _respell(tokens: list[Token], font: str, depth: int) -> list[Token]:
    if depth > MAX_DEPTH:
        raise Unreadable("the formula is nested too deeply")
    pending, done = tokens[::-1], list[Token]()

    def argument(font: str) -> list[Token]:
        return _respell(take_argument(pending), font, depth + 1)

    while pending:
        token = pending.pop()
        text = _SYNONYMS.get(token.text, token.text)
        in_script = bool(done) and done[-1].text in ("^", "_")
        if text in _IGNORED:
            continue
        if text == "{":
            pending.append(token)
            inside = argument("" if in_script else font)
            done += _braced(inside, token) if inside or in_script else []
        elif text in ("\\dv", "\\pdv"):
            # These count their arguments by the braces.
            done.append(token)
            if comes_next(pending, "["):
                done += [pending.pop() for _ in pending[-3:]]
            while comes_next(pending, "{"):
                done += [token._replace(text="{"), *argument(font), token._replace(text="}")]
        elif text in _FONTS or (text == "\\textbf" and len(pending) > 2):
            inside = argument(_FONTS.get(text, "!"))
            done += _braced(inside, token) if in_script else inside
        elif text in _SWITCHES:
            font = _SWITCHES[text]
        elif text in _UPRIGHT or text in ("\\intertext", "\\qq"):
            if comes_next(pending, "*"):
                pending.pop()
            done += _upright(token, take_argument(pending), font, depth)
        elif text in ("\\rm", "\\sf"):
            done += _upright(token, pending[::-1], font, depth)
            break
        elif text in _IGNORED_WITH_ARGUMENT or text in ("\\hspace", "\\overset", "\\stackrel"):
            if comes_next(pending, "*"):
                pending.pop()
            note = "".join(part.text for part in take_argument(pending))
            if text == "\\hspace" and not note.startswith(("0", ".", "-")):
                done.append(token._replace(text="\\quad"))
            elif text in ("\\overset", "\\stackrel"):
                done += [_noted(part, note) for part in argument(font)]
        elif text in ("\\underbrace", "\\overbrace"):
            done += _braced(argument(font), token)
            if comes_next(pending, "_") or comes_next(pending, "^"):
                pending.pop()
                take_argument(pending)
        elif text in ("\\begin", "\\end"):
            done += _environment(token, pending)
        elif _SIZES.fullmatch(text):
            done += _delimiter(token, take_argument(pending))
        else:
            if text == "\\\\" and pending and pending[-1].text == "[":
                take_argument(pending, "[", "]")
            if text in _WORDS:
                text = f'"{text[1:]}'
            elif not in_script and (is_letter(text) or (font in ("!", "#") and text in "01")):
                text = font + text
            done.append(Token(text, token.start, token.end))
    return done


def _noted(token: Token, note: str) -> Token:
    """A note over = can make it a definition, a demand, or an equality up to a constant."""
    if token.text != "=":
        return token
    if re.search(r"def|Delta|triangle", note):
        return token._replace(text=":=")
    return token._replace(text="≈") if re.search(r"!|set|^[c+d]$", note) else token


def _braced(inside: list[Token], opening: Token) -> list[Token]:
    if len(inside) == 1 and not inside[0].text.isdigit():
        return inside
    end = inside[-1].end if inside else opening.end
    return [opening._replace(text="{"), *inside, Token("}", end, end)]


def _upright(command: Token, inside: list[Token], font: str, depth: int) -> list[Token]:
    words = "".join(" " if part.text in _IGNORED else part.text for part in inside).strip()
    is_text = command.text.startswith(("\\text", "\\mbox", "\\inter", "\\qq"))
    if len(words) < 2 or (re.search(r"[\\^_]", words) and not is_text):
        return _respell(inside, font, depth + 1)
    return [Token(f'"{words}', command.start, inside[-1].end)]


def _environment(edge: Token, pending: list[Token]) -> list[Token]:
    parts = take_argument(pending)
    name = "".join(part.text for part in parts).rstrip("*")
    opens = edge.text == "\\begin"
    if opens and [token.text for token in pending[-3:]] in (["]", p, "["] for p in "tbc"):
        del pending[-3:]
    columns = ""
    if opens and name in ("array", "alignat", "alignedat", "IEEEeqnarray"):
        columns = "".join(part.text for part in take_argument(pending))
    if name not in _MATRICES or not parts:
        return []
    kind = "layout" if columns in ("rcl", "rl", "lcl") else name
    return [Token(f"\\begin:{kind}" if opens else "\\end", edge.start, parts[-1].end + 1)]


def _delimiter(size: Token, argument: list[Token]) -> list[Token]:
    if not argument or argument[0].text == ".":
        return []
    text = _SYNONYMS.get(argument[0].text, argument[0].text)
    side = {"\\left": "l", "\\right": "r"}.get(size.text, size.text[-1])
    if side in "lr":
        sided = {"|": f"\\{side}vert", "\\|": f"\\{side}Vert", "<": "\\langle", ">": "\\rangle"}
        text = sided.get(text, text)
    return [Token(text, size.start, argument[0].end)]
