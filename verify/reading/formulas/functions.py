"""The functions that a formula may use, and what it takes for each to be defined."""

from typing import NamedTuple

from constructions.errors import InputError
from verify.reading.formulas.expressions import Kind, Part, Place, number, variable


class Meaning(NamedTuple):
    """`python` is the name in a claim. With no `arguments`, it takes two or more."""

    python: str
    shown: str
    arguments: tuple[int, ...] = (1,)


MEANINGS = {
    **{
        name: Meaning(name, name)
        for name in ("exp", "sqrt", "abs", "floor", "ceil", "sinh", "cosh", "tanh", "erf")
    },
    "log": Meaning("log", "ln", (1, 2)),
    "min": Meaning("min", "min", ()),
    "max": Meaning("max", "max", ()),
    "factorial": Meaning("factorial", "factorial"),
    "binom": Meaning("comb", "binom", (2,)),
    "Phi": Meaning("normal_cdf", "Φ"),
    "Gamma": Meaning("gamma", "Γ"),
    "h": Meaning("binary_entropy", "h"),
    "bernoulli": Meaning("bernoulli", "Bernoulli"),
    "entropy": Meaning("entropy", "H"),
    "KL": Meaning("kl", "KL", (2,)),
    "kl": Meaning("kl", "KL", (2,)),
    "TV": Meaning("total_variation", "TV", (2,)),
    "chi2": Meaning("chi_squared", "χ²", (2,)),
    "hellinger": Meaning("squared_hellinger", "H²", (2,)),
    "indicator": Meaning("if_else", "𝟙"),
    "O": Meaning("", "O"),
    "Omega": Meaning("", "Ω"),
    "Theta": Meaning("", "Θ"),
}
DIVERGENCES = ("KL", "kl", "TV", "chi2", "hellinger")

NAMED = {
    **dict.fromkeys(("D", "D_KL", "d_KL", "D_kl"), "KL"),
    **dict.fromkeys(("d_TV", "D_TV"), "TV"),
    **dict.fromkeys(("H^2", "h^2"), "hellinger"),
    **{"χ^2": "chi2", "H": "H", "I": "I", "h": "h", "Φ": "Phi", "Γ": "Gamma"},
    **{"O": "O", "Ω": "Omega", "Θ": "Theta"},
}
"""Letters, with their scripts, that name a function when a bracket follows."""

USUAL_LAWS = frozenset("pqPQμνπ")
ANY_POSITION = "ι"
"""The index of what is said of every entry with no index typed, as in ‖x‖ or x_1, …, x_n."""


def call(name: str, arguments: list[Part], place: Place) -> Part:
    """The call in its one spelling. Raises InputError if it has the wrong number of arguments."""
    match name, arguments:
        case "power", [base, exponent]:
            return Part("^", place, (base, exponent))
        case "cbrt", [value]:
            return call("root", [number(3, place), value], place)
        case "root", [degree, value]:
            exponent = Part("/", place, (number(1, place), degree))
            return Part("^", place, (value, exponent))
        case "log2" | "log10", [value]:
            return call("log", [value, number(int(name[3:]), place)], place)
        case "erfc", [_]:
            complement = Part("negative", place, (call("erf", arguments, place),))
            return Part("+", place, (number(1, place), complement))
        case "norm", [vector]:
            return norm(vector, None, place)
        case "ln", _:
            name = "log"
    counts = MEANINGS[name].arguments if name in MEANINGS else (1 + (name == "power"),)
    if len(arguments) not in counts if counts else len(arguments) < 2:
        wanted = " or ".join(map(str, counts)) or "two or more"
        raise place.mistake(f"{name} takes {wanted} argument{'s' * (wanted != '1')}")
    return Part("call", place, tuple(arguments), name)


def undefined(name: str, place: Place) -> InputError:
    return place.mistake(f"{name} has no definition; write it out, or {name}*(…) to multiply")


def positive_part(value: Part, place: Place) -> Part:
    return call("max", [value, number(0, place)], place)


def _entry_of(vector: Part) -> Part:
    if vector.is_variable:
        return variable(vector.value, vector.place, variable(ANY_POSITION, vector.place))
    if vector.kind not in ("+", "negative"):
        raise vector.place.mistake("a vector must be a name, or a sum or difference of names")
    return vector.with_parts(_entry_of)


def _over_entries(kind: Kind, term: Part, place: Place) -> Part:
    return Part(kind, place, (term, number(1, place), Part("unstated", place)), ANY_POSITION)


def inner_product(vectors: list[Part], place: Place) -> Part:
    if len(vectors) != 2:
        raise place.mistake("an inner product takes two vectors")
    return _over_entries("sum", Part("*", place, tuple(map(_entry_of, vectors))), place)


def norm(vector: Part, order: Part | None, place: Place) -> Part:
    """With no order it is Euclidean. ‖p − q‖_1 is for distributions, if so lettered."""
    which = 2 if order is None else order.value
    if order is not None and "TV" in order.place.typed:
        which = "TV"
    match vector:
        case Part("+", _, (p, Part("negative", _, (q,)))):
            if which == "TV":
                return call("TV", [p, q], place)
            if which == 1 and {p.value, q.value} <= USUAL_LAWS:
                return Part("*", place, (number(2, place), call("TV", [p, q], place)))
    entry = _entry_of(vector)
    if which == 2:
        square = Part("^", place, (entry, number(2, place)))
        return call("sqrt", [_over_entries("sum", square, place)], place)
    if which not in (1, "infinity"):
        raise place.mistake("a norm can be read with the subscript 1, 2, ∞ or TV")
    return _over_entries("sum" if which == 1 else "max", call("abs", [entry], place), place)


def random_variables(value: Part) -> tuple[Part, ...]:
    """X, or several side by side, as in H(XY)."""
    listed = value.parts if value.kind == "*" else (value,)
    if any(part.kind != "name" for part in listed):
        raise value.place.mistake("a random variable must be a name, such as X or X_1")
    return listed


def information(name: str, arguments: list[Part], separators: str, place: Place) -> Part:
    """H(X, Y | Z) or I(X; Y | Z). Its parts are the variables, and its value groups them."""
    if name == "H" and not separators and not arguments[0].place.typed.isupper():
        return call("entropy", arguments, place)
    marks = separators.replace(",", "")
    if marks not in (("", "|") if name == "H" else (";", ";|")):
        model = "H(X) or H(X | Y)" if name == "H" else "I(X; Y) or I(X; Y | Z)"
        raise place.mistake(f"write {model}")
    parts: list[Part] = []
    counts = [0]
    for separator, argument in zip("," + separators, arguments, strict=True):
        counts += [0] * (separator != ",")
        parts += (listed := random_variables(argument))
        counts[-1] += len(listed)
    return Part("information", place, tuple(parts), (name, *counts))
