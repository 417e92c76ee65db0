"""Where a goal is to be shown: the points of an open box at which some assumptions hold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from verify.proofs.kernel.boxes import (
    ANY,
    NONZERO,
    NULL,
    OpenBox,
    Signs,
    constant_sign,
    factor_signs,
    raised,
    sign_of,
    times,
)
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.functions import substituted
from verify.proofs.kernel.quotients import Quotient, factors
from verify.proofs.kernel.work import spend

Powers = tuple[tuple[Quotient, int], ...]


class OpenSign(Rejected):
    """To go on, we must know whether the sign of f is among `signs`.

    For a denominator, or under a log or a root, that must be so on `all_of_the_box`.
    """

    def __init__(self, f: Quotient, signs: Signs, all_of_the_box: bool = False) -> None:
        super().__init__("the sign of a term has not been established")
        self.f, self.signs, self.all_of_the_box = f, signs, all_of_the_box


@dataclass(frozen=True)
class Region:
    """`nonzero` lists polynomials that vanish nowhere on the box, whatever is `assumed`.

    Every quotient in a region is defined, and so analytic, on the whole box.
    """

    box: OpenBox
    nonzero: tuple[Quotient, ...] = ()
    assumed: tuple[tuple[Quotient, Signs], ...] = ()

    def signs_on_box(self, f: Quotient) -> Signs:
        """A set that holds the sign of f at every point of the box."""
        return self._signs(f, {})

    def signs(self, f: Quotient) -> Signs:
        """A set that holds the sign of f at every point of the region."""
        return self._signs(f, self._table)

    @cached_property
    def is_empty(self) -> bool:
        """Whether the assumptions evidently contradict each other."""
        return any(not self.signs(f) & signs for f, signs in self.assumed)

    def knowing(self, f: Quotient) -> Region:
        """For an f that has been shown to vanish nowhere on the box."""
        new = [g for g, _ in factors(f.numerator)[1] if 0 in self._factor_signs(g)]
        return replace(self, nonzero=(*self.nonzero, *new)) if new else self

    def defining(self, f: Quotient) -> Region:
        """Notes what follows from f being defined on the box."""
        spend(len(f.atoms))
        region = self.knowing(f.denominator)
        for atom in f.atoms:
            region = region.defining(atom.argument)
            if atom.kind in ("log", "root"):
                region = region.knowing(atom.argument)
        return region

    def assuming(self, f: Quotient, signs: Signs) -> Region:
        if self.signs_on_box(f) <= signs:
            return self
        return replace(self, assumed=(*self.assumed, (f, signs)))

    def without(self, name: str) -> Region:
        """Drops the assumptions about a variable."""
        return replace(self, assumed=tuple(a for a in self.assumed if name not in a[0].variables))

    def moved(self, name: str, value: Quotient, box: OpenBox) -> Region:
        """The region in other coordinates, which `value` maps into the old box."""
        region = Region(box)
        for f in self.nonzero:
            region = region.knowing(substituted(f, name, value, box))
        for f, signs in self.assumed:
            region = region.assuming(substituted(f, name, value, box), signs)
        return region

    def _factor_signs(self, factor: Quotient) -> Signs:
        if factor in self.nonzero:
            return frozenset([constant_sign(factor, self.box)])
        return factor_signs(factor, self.box)

    def core(self, f: Quotient) -> tuple[int, Powers]:
        """A sign and some powers whose product has the sign of f: fixed signs are taken out."""
        scale, powers = factors(f.numerator)
        spend(1 + len(powers))
        sign, rest = sign_of(scale) * constant_sign(f.denominator, self.box), []
        for factor, power in powers:
            if len(signs := self._factor_signs(factor)) == 1:
                sign *= min(signs) ** power
            else:
                rest.append((factor, 2 - power % 2))
        return sign, tuple(rest)

    @cached_property
    def _table(self) -> dict[Powers, Signs]:
        """What the assumptions say of products of powers."""
        table: dict[Powers, Signs] = {}

        def note(powers: Powers, signs: Signs) -> None:
            table[powers] = table.get(powers, ANY) & signs

        for f, signs in self.assumed:
            sign, powers = self.core(f)
            if not sign:
                continue
            note(powers, times([sign], signs))
            for factor, _ in powers:
                if 0 not in signs:
                    note(((factor, 1),), NONZERO)
                elif signs == NULL and len(powers) == 1:
                    note(((factor, 1),), NULL)
        return table

    def _signs(self, f: Quotient, table: dict[Powers, Signs]) -> Signs:
        sign, powers = self.core(f)
        signs = frozenset([1])
        for factor, power in powers:
            known = self._factor_signs(factor) & table.get(((factor, 1),), ANY)
            signs = times(signs, raised(known, power))
        return times([sign], signs & table.get(powers, ANY))
