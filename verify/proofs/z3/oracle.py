"""Whether some values satisfy a list of propositions, and which."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from verify.evaluation import activity
from verify.proofs.z3.models import MAX_EXPONENT, Model
from verify.proofs.z3.polynomials import UNKNOWNS, SolverTerm, SolverTerms, is_product
from verify.proofs.z3.smtlib import definitions, name, numeral
from verify.proofs.z3.z3_session import Reply, Session
from verify.symbolic.obstacles import Exhausted, OutOfBudget, WorkBudget

_QUERY_COST = 700
_LINEAR = "(check-sat)"
_NON_LINEAR = "(check-sat-using qfnra-nlsat)"
_MIXED = "(check-sat-using (then simplify solve-eqs smt))"
# What one step of z3's resource counter costs in our units, as measured for each procedure.
_STEP_COSTS = {_LINEAR: Fraction(1, 2), _NON_LINEAR: Fraction(1), _MIXED: Fraction(1)}
_LINEAR_LIMIT = 20_000_000
# Past these, single steps of the non-linear procedures can take seconds.
_NON_LINEAR_LIMITS = (10_000, 40_000, 160_000, 480_000)
_RECENT_MODELS = 4
_ROUNDING_DENOMINATORS = (1, 12, 10**4, 10**9)


@dataclass(frozen=True)
class Satisfiable:
    """z3 found values. `model` is None if no rational ones could be confirmed."""

    model: Model | None


class Oracle:
    """Only its "no" is taken on trust from z3: every model is checked in exact arithmetic."""

    def __init__(self, terms: SolverTerms, budget: WorkBudget, session: Session) -> None:
        self._terms, self._budget, self._session = terms, budget, session
        self._defined: set[SolverTerm] = set()
        self._answers: dict[frozenset[SolverTerm], Satisfiable | None] = {}
        self._recent = deque([Model(terms, budget, {})], maxlen=_RECENT_MODELS)
        self.used_z3 = False
        self.multiplied: set[str] = set()
        """The inputs that some query had in a product of unknowns."""
        self.hard_work = 0
        """The budget spent on non-linear queries that were not answered at the first try."""
        self.hard_work_limit: Callable[[], float] = lambda: math.inf

    def solve(self, facts: Sequence[SolverTerm], hint: Model | None = None) -> Satisfiable | None:
        """Values that satisfy all the facts, or None if no real values do.

        Raises Exhausted if z3 cannot tell. Facts that make a divisor positive must come first.
        """
        key = frozenset(facts)
        if self._terms.false in key:
            return None
        if hint is not None and hint.satisfies(facts):
            return Satisfiable(hint)
        if key not in self._answers:
            model = next((model for model in self._recent if model.satisfies(facts)), None)
            self._answers[key] = Satisfiable(model) if model else self._ask_z3(facts)
        return self._answers[key]

    def _ask_z3(self, facts: Sequence[SolverTerm]) -> Satisfiable | None:
        found = frozenset[SolverTerm]().union(*(fact.variables for fact in facts))
        variables = sorted(found, key=lambda variable: variable.index)
        # Most facts about integers hold over the reals too, where z3 is much stronger.
        pins: list[str] = []
        reply = self._check(facts, variables, pins)
        if reply.status == "sat" and not _is_whole(variables, reply):
            pins = [f"(is_int {name(variable)})" for variable in variables if variable.is_whole]
            reply = self._check(facts, variables, pins)
        if reply.status == "unsat":
            return None
        if (model := self._confirmed(facts, variables, reply)) is None:
            model = self._rounded(facts, variables, pins, reply)
        if model is not None:
            self._recent.appendleft(model)
        return Satisfiable(model)

    def _confirmed(
        self, facts: Sequence[SolverTerm], variables: list[SolverTerm], reply: Reply
    ) -> Model | None:
        values = zip(variables, reply.values, strict=True)
        unknowns = {v: value for v, (value, _) in values if v.kind in UNKNOWNS}
        if any(v.is_whole and value.denominator != 1 for v, value in unknowns.items()):
            return None
        model = Model(self._terms, self._budget, unknowns)
        return model if model.satisfies(facts) else None

    def _rounded(
        self,
        facts: Sequence[SolverTerm],
        variables: list[SolverTerm],
        pins: list[str],
        reply: Reply,
    ) -> Model | None:
        """Fix one unknown at a time to a rational near z3's value, and solve for the rest."""
        for variable in sorted(variables, key=lambda v: v.kind != "power"):
            near = dict(zip(variables, (value for value, _ in reply.values), strict=True))
            for pin in self._pins(variable, near):
                if (pinned := self._check(facts, variables, [*pins, pin])).status == "sat":
                    pins, reply = [*pins, pin], pinned
                    break
            if (model := self._confirmed(facts, variables, reply)) is not None:
                return model
        return None

    def _pins(self, variable: SolverTerm, near: dict[SolverTerm, Fraction]) -> Iterator[str]:
        if variable.kind in UNKNOWNS:
            rounded = map(near[variable].limit_denominator, _ROUNDING_DENOMINATORS)
            yield from (f"(= {name(variable)} {numeral(x)})" for x in dict.fromkeys(rounded))
        elif variable.kind == "power":
            base, exponent = variable.operands
            guess = round(Model(self._terms, self._budget, near).value(exponent))
            nearby = [guess] if abs(guess) <= MAX_EXPONENT else []
            for k in dict.fromkeys([*nearby, 1, 2, 4, 8, 16, 32, 64, -1]):
                value = f"(= {name(variable)} {numeral(base**k)})"
                yield f"(and (= {name(exponent)} {numeral(k)}) {value})"

    def _check(
        self, facts: Sequence[SolverTerm], variables: list[SolverTerm], pins: list[str]
    ) -> Reply:
        """z3's answer, "sat" or "unsat". Its procedures take turns, under rising limits."""
        self.used_z3 = True
        self._record_products(facts)
        if all(fact.is_linear for fact in facts):
            tries = [(_LINEAR_LIMIT, _LINEAR)]
        else:
            has_integers = any(pin.startswith("(is_int") for pin in pins)
            # In one real unknown nlsat only isolates roots, and the other can overrun its limit.
            is_univariate = len(variables) == 1
            on_reals = (_NON_LINEAR,) if is_univariate else (_NON_LINEAR, _MIXED)
            checks = (_MIXED,) if has_integers else on_reals
            tries = list(product(_NON_LINEAR_LIMITS, checks))
        asserted = "".join(f"(assert {fact})" for fact in (*map(name, facts), *pins))
        for earlier, (limit, check) in enumerate(tries):
            self._budget.spend(_QUERY_COST)
            activity.begin()
            if (left := min(self._budget.left, self.hard_work_limit() - self.hard_work)) <= 0:
                raise OutOfBudget
            allowed = min(limit, math.ceil(left / _STEP_COSTS[check]))
            new = definitions(facts, self._defined)
            try:
                reply = self._session.ask(new, asserted, check, allowed, list(map(name, variables)))
            except Exhausted:
                self._defined.clear()
                self.hard_work += self._budget.spent
                raise
            cost = math.ceil(reply.cost * _STEP_COSTS[check])
            if check != _LINEAR and (earlier or reply.status == "unknown"):
                self.hard_work += cost
            self._budget.spend(cost)
            if reply.status != "unknown":
                return reply
        raise Exhausted("z3 answered “unknown”")

    def _record_products(self, facts: Sequence[SolverTerm]) -> None:
        waiting, seen = [fact for fact in facts if not fact.is_linear], set()
        while waiting:
            if (term := waiting.pop()) in seen:
                continue
            seen.add(term)
            waiting.extend(part for part in term.parts if not part.is_linear)
            for monomial, _ in term.operands[1] if term.kind == "sum" else ():
                if is_product(monomial):
                    self.multiplied.update(*(self._terms[atom].inputs for atom, _ in monomial))


def _is_whole(variables: list[SolverTerm], reply: Reply) -> bool:
    values = zip(variables, reply.values, strict=True)
    return all(exact and x.denominator == 1 for v, (x, exact) in values if v.is_whole)
