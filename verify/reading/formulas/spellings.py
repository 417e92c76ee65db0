"""The ways in which each token is written, as (kind, value) by spelling."""

import unicodedata


def _table(kind: str, meanings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {
        spelling: (kind, meaning)
        for meaning, spellings in meanings.items()
        for spelling in spellings.split()
    }


_GREEK_WORDS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
    sigma tau upsilon phi chi psi omega""".split()  # noqa: SIM905
GREEK = {
    spelling: unicodedata.lookup(f"GREEK {case} LETTER {word.replace('lambda', 'lamda').upper()}")
    for word in _GREEK_WORDS
    for case, spelling in (("SMALL", word), ("SMALL", f"var{word}"), ("CAPITAL", word.title()))
} | {"eps": "ε", "lam": "λ", "ell": "ell"}

WORDS = {
    **{word: ("NAME", letter) for word, letter in GREEK.items()},
    **_table("NAME", {"∞": "inf infty infinity oo"}),
    **_table(
        "FUNCTION",
        {name: name for name in ("log", "ln", "exp", "sqrt", "cbrt", "abs", "min", "max")}
        | {name: name for name in ("floor", "ceil", "sinh", "cosh", "tanh", "erf", "erfc")}
        | {"log2": "log2 lg", "log10": "log10", "binom": "comb choose", "power": "pow power"}
        | {"factorial": "factorial", "kl": "kl", "KL": "KL", "TV": "TV tv", "chi2": "chi2"}
        | {"bernoulli": "Ber Bern Bernoulli", "norm": "norm"},
    ),
    **_table(
        "FUNCTION", {name: name.title() for name in ("log", "exp", "sqrt", "abs", "min", "max")}
    ),
    **_table("BIG", {"sum": "sum", "product": "prod"}),
    **_table("RELATION", {"∈": "in"}),
}
SYMBOLS = {
    **_table("SIGN", {"+": "+", "-": "- − – —", "±": r"± \pm"}),
    **_table("OPERATOR", {"*": r"* · ⋅ × ∙ ∗ \cdot \times \ast", "/": r"/ ÷ ∕ ⁄ \div"}),
    **_table("EXTREME", {"min": r"∧ \wedge", "max": r"∨ \vee"}),
    **_table("SCRIPT", {"^": "^ **", "_": "_"}),
    **_table("BANG", {"!": "!"}),
    **_table("NAME", {"∞": "∞", "N": "ℕ", "Z": "ℤ", "R": "ℝ", "ell": "ℓ", "𝟙": "𝟙"}),
    **_table("NAME", {"…": r"… ⋯ ... \dots \ldots \cdots \dotsc \dotsb"}),
    **_table("MARK", {"prime": "' ′", ".": "."}),
    **_table("INFIX", {"binom": r"\choose", "/": r"\over"}),
    **_table("FUNCTION", {"sqrt": "√", "cbrt": "∛"}),
    **_table("BIG", {"sum": "∑ Σ", "product": "∏ Π"}),
    **_table("PAIR", {"/": r"\frac \dfrac \tfrac \nicefrac", "binom": r"\binom \tbinom \dbinom"}),
    **_table(
        "RELATION",
        {
            "≤": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant \leqq",
            "≥": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
            "<": r"< \lt",
            ">": r"> \gt",
            "=": r"= == := ≔ \coloneqq \triangleq",
            "≠": r"!= ≠ \ne \neq",
            "≲": r"<~ ≲ \lesssim",
            "≳": r">~ ≳ \gtrsim",
            "≍": r"≍ \asymp",
            "∈": "∈",
            "→": r"-> → \to \rightarrow",
            "⊥": r"⊥ ⟂ ⫫ \perp \indep",
        },
    ),
    **_table(
        "SEPARATOR",
        {
            ",": r", \land",
            ";": ";",
            ":": r": \colon",
            "|": r"\mid ∣",
            "for": r"∀ \forall",
            "⟹": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
        },
    ),
    **_table("BAR", {"|": r"| \vert", "‖": r"|| ‖ ∥ \| \Vert \parallel \mid\mid"}),
    **_table(
        "OPEN",
        {"(": "(", "[": r"[ \lbrack", "{": r"{ \{ \lbrace", "|": r"\lvert", "‖": r"\lVert"}
        | {"⌊": r"⌊ \lfloor", "⌈": r"⌈ \lceil", "⟨": r"⟨ \langle"},
    ),
    **_table(
        "CLOSE",
        {")": ")", "]": r"] \rbrack", "}": r"} \} \rbrace", "|": r"\rvert", "‖": r"\rVert"}
        | {"⌋": r"⌋ \rfloor", "⌉": r"⌉ \rceil", "⟩": r"⟩ \rangle"},
    ),
}
