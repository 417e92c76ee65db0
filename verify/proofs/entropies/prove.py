"""Writing the slack of an inequality as a sum of informations and premises."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

from verify.proofs.entropies.weights import contradiction
from verify.proofs.interface import Declined, Derivation
from verify.proofs.kernel.entropies import Fact, Form, Key, information, linear_system, negation
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.statements import read_statement
from verify.proofs.kernel.work import metered
from verify.symbolic.obligations import Obligation

MAX_RANDOM_VARIABLES = 10

Triple: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""The sets A, B and C of I(A; B | C)."""

_MOST_SHOWN_TERMS = 40
# A proof from the premises and few informations is the one that a reader would write.
_PREMISE_COST = 0.01
_NOT_SHANNON = (
    "it does not follow from Shannon's inequalities and the premises; that refutes nothing, as "
    "some true inequalities do not"
)


def derive(obligation: Obligation, work: int = 0) -> Derivation | Declined:
    """The programme has a fixed limit on its size and its iterations, in place of `work`."""
    with metered():
        try:
            known, goals = linear_system(read_statement(obligation.to_json()))
        except Rejected as rejected:
            return Declined(str(rejected), is_foreign=True)
        keys = {key for fact in (*known, *goals) for key in fact.form if isinstance(key, frozenset)}
        names = sorted(frozenset[str]().union(*keys))
        if len(names) > MAX_RANDOM_VARIABLES:
            return Declined(f"it has over {MAX_RANDOM_VARIABLES} random variables")
        triples = list(_elemental(names)) if goals else []
        shannon = [Fact(information(*map(frozenset, triple))) for triple in triples]
        negations = list(map(negation, goals))
    entries: list[Any] = ["goal", *range(len(known)), *triples]
    costs = [0, *[_PREMISE_COST] * len(known), *[1] * len(triples)]
    sums = []
    lines: list[str] = []
    for goal, negated in zip(goals, negations, strict=True):
        weights = contradiction([negated, *known, *shannon], costs)
        if weights is None:
            return Declined(_NOT_SHANNON, f"{_form_text(goal.form)} {'≥>'[goal.is_strict]} 0")
        summands = [(weight, entries[position]) for position, weight in weights.items()]
        sums.append([[str(weight), entry] for weight, entry in summands])
        with metered():
            lines += _lines(obligation, known, goal, summands)
    return Derivation({"method": "entropies", "sums": sums}, tuple(lines))


def _elemental(names: Sequence[str]) -> Iterator[Triple]:
    """Every inequality of Shannon's is a sum of these. H(X | C) is there for shorter proofs."""
    for size in range(len(names)):
        for given in combinations(names, size):
            rest = [name for name in names if name not in given]
            yield from (((x,), (y,), given) for x, y in combinations(rest, 2))
            yield from (((x,), (x,), given) for x in rest if size < 3 or len(rest) == 1)


def _key_text(key: Key) -> str:
    return f"H({', '.join(sorted(key))})" if isinstance(key, frozenset) else key or ""


def _sum_text(terms: Sequence[tuple[Fraction, str]]) -> str:
    text = ""
    for weight, what in terms[:_MOST_SHOWN_TERMS]:
        scaled = what if abs(weight) == 1 and what else f"{abs(weight)}{'·' * bool(what)}{what}"
        text += f" {'+−'[weight < 0]} {scaled}" if text else "−" * (weight < 0) + scaled
    rest = len(terms) - _MOST_SHOWN_TERMS
    return f"{text} + {rest} more such terms" if rest > 0 else text or "0"


def _form_text(form: Form) -> str:
    terms = [(weight, _key_text(key)) for key, weight in form.items()]
    return _sum_text(sorted(terms, key=lambda term: (term[0] < 0, len(term[1]), term[1])))


def _information_text(first: Sequence[str], second: Sequence[str], given: Sequence[str]) -> str:
    condition = f" | {', '.join(given)}" if given else ""
    if first == second:
        return f"H({', '.join(first)}{condition})"
    return f"I({', '.join(first)}; {', '.join(second)}{condition})"


def _as_information(form: Form) -> str:
    """The form as I(A; B | C) or H(A | C), if it is one."""
    added = [key for key, weight in form.items() if weight == 1 and isinstance(key, frozenset)]
    if not 1 <= len(added) <= 2:
        return ""
    taken = [key for key in form if key not in added and isinstance(key, frozenset)]
    given = added[0] & (added[1] if len(added) == 2 else frozenset().union(*taken))
    first, second = added[0] - given, added[-1] - given
    is_one = information(first, second, given) == form
    return _information_text(sorted(first), sorted(second), sorted(given)) if is_one else ""


def _lines(
    obligation: Obligation, known: list[Fact], goal: Fact, summands: list[tuple[Fraction, Any]]
) -> Iterator[str]:
    scale = next((weight for weight, entry in summands if entry == "goal"), None)
    if scale is None:
        yield "The premises of this case contradict Shannon's inequalities."
        return
    terms = []
    used: dict[str, None] = {}
    for weight, entry in sorted(summands, key=lambda summand: type(summand[1]) is int):
        if type(entry) is tuple:
            terms.append((weight / scale, _information_text(*entry)))
        elif entry == 0:
            terms.append((weight / scale, ""))
        elif entry != "goal":
            fact = known[entry]
            vanishing = _as_information(negation(fact).form)
            bracket = f"−{vanishing}" if vanishing else _form_text(fact.form)
            terms.append((weight / scale, f"[{bracket}]"))
            name = "" if fact.premise is None else obligation.premises[fact.premise].name
            used[f'"{name}"' if name else "the ranges and cases"] = None
    if not terms:
        yield "Written in joint entropies, the two sides are the same."
        return
    yield f"The slack is {_form_text(goal.form)}"
    yield f"  = {_sum_text(terms)}."
    brackets = f", and so is each bracket, by {' and '.join(used)}" if used else ""
    yield f"Each entropy and information there is at least 0{brackets}."
