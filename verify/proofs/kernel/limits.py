"""The limit of a quotient as one variable tends to an end of its range, the others fixed."""

from verify.proofs.kernel.boxes import INFINITY, NONZERO, POSITIVE, End, constant_sign
from verify.proofs.kernel.errors import need
from verify.proofs.kernel.functions import applied
from verify.proofs.kernel.quotients import (
    ONE,
    ZERO,
    Indeterminate,
    Quotient,
    coefficients,
    composed,
    constant,
)
from verify.proofs.kernel.regions import OpenSign, Region
from verify.proofs.kernel.work import spend

_UNKNOWN = "a limit is of an indeterminate form"


class Approach:
    """Limits are quotients that are defined on the whole box, or infinities."""

    def __init__(self, region: Region, name: str, end: End) -> None:
        self.region, self.name, self.end = region, name, end
        self.limits: dict[Indeterminate, Quotient | float] = {}
        # Atoms that are convergent Puiseux series in the distance t to the end. Such a series is
        # O(t^a), with a > 0, if it tends to 0; and if it is positive, its log is O(log t).
        self.series: set[Indeterminate] = set()
        self.logs_of_series: set[Indeterminate] = set()

    def limit(self, f: Quotient) -> Quotient | float:
        """Divides the top and the bottom each by its highest powers of the atoms that diverge."""
        moving = [atom for atom in f.atoms if self.name in atom.variables]
        for atom in moving:
            if atom not in self.limits:
                self.limits[atom] = self._of_atom(atom)
        diverging = [atom for atom in moving if isinstance(self.limits[atom], float)]
        above, top = self._leading(f.numerator, diverging)
        below, bottom = self._leading(f.denominator, diverging)
        # Before anything cancels, the bottom must be shown not to vanish.
        self._require(bottom, NONZERO)
        excess = [a - b for a, b in zip(above, below, strict=True)]
        if all(k <= 0 for k in excess):
            return ZERO if any(excess) else top / bottom
        need(all(k >= 0 for k in excess), _UNKNOWN)
        self._require(top, NONZERO)
        sign = constant_sign(top / bottom, self.region.box)
        for atom, k in zip(diverging, excess, strict=True):
            sign *= (1 if self.limits[atom] == INFINITY else -1) ** k
        return sign * INFINITY

    def _require(self, f: Quotient, signs: frozenset[int]) -> None:
        need(f, _UNKNOWN)
        if not self.region.signs_on_box(f) <= signs:
            raise OpenSign(f, signs, all_of_the_box=True)

    def _is_series(self, f: Quotient) -> bool:
        return all(atom in self.series for atom in f.atoms if self.name in atom.variables)

    def _leading(
        self, f: Quotient, diverging: list[Indeterminate]
    ) -> tuple[tuple[int, ...], Quotient]:
        """The highest powers in a polynomial, and the limit of the coefficient of their product."""
        finite = {a: value for a, value in self.limits.items() if isinstance(value, Quotient)}
        kept = {}
        for powers, scale in coefficients(f, diverging).items():
            value = composed(scale, finite)
            present = {atom for atom, k in zip(diverging, powers, strict=True) if k}
            # t^a·(log t)^k tends to 0.
            if value or not (present <= self.logs_of_series and self._is_series(scale)):
                kept[powers] = value
        highest = tuple(max((p[i] for p in kept), default=0) for i in range(len(diverging)))
        return highest, kept.get(highest, ZERO)

    def _of_atom(self, atom: Indeterminate) -> Quotient | float:
        spend(5)
        if atom.kind == "variable":
            if isinstance(self.end, float):
                return self.end
            self.series.add(atom)
            return constant(self.end)
        inner = self.limit(atom.argument)
        if isinstance(inner, float):
            if inner > 0:
                return ONE if atom.kind == "normal_cdf" else INFINITY
            need(atom.kind in ("exp", "normal_cdf"), _UNKNOWN)
            return ZERO
        is_series = self._is_series(atom.argument)
        if atom.kind == "log" and not inner:
            if is_series:
                self.logs_of_series.add(atom)
            return -INFINITY
        if is_series:
            self.series.add(atom)
        if atom.kind == "root" and not inner:
            return ZERO
        if atom.kind in ("log", "root"):
            self._require(inner, POSITIVE)
        return applied(atom, inner, self.region.box)
