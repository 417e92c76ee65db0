"""How N(ε), the best σ and the minimax regret grow along a ladder n ↦ U_n."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from constructions.arguments import as_tuple, expect_function
from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.learning.classes import HypothesisClass, thresholds
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.regret_comparison import irrational_game
from constructions.measures.family import DistributionClass
from constructions.measures.space import Space
from constructions.result_tables import Bounds, Progress, ResultTable, Skipped, attempt, cell_text
from constructions.smoothness.ladders import Ladder
from constructions.smoothness.packing.fragmentation import Fragmentation
from constructions.smoothness.profiles import measured_fragmentation

DEFAULT_SIZES = (2, 4, 8, 16, 32, 64)
DEFAULT_SCALES = (Fraction(1, 4), Fraction(1, 10))
DEFAULT_HORIZON = 4


@dataclass(frozen=True)
class Rung:
    """U_n measured. `sigma` is the best σ over all base measures."""

    n: int
    points: int
    fragmentation: tuple[Fragmentation, ...]
    sigma: Fraction
    regret: Fraction | Skipped | None


@dataclass(frozen=True)
class LadderProfile:
    """One `Rung` for each n. With a `horizon` of 0, no regret was computed."""

    epsilons: tuple[Fraction, ...]
    horizon: int
    rungs: tuple[Rung, ...]

    def table(self) -> ResultTable:
        """One row for each n."""
        columns: dict[str, list[object]] = {"n": [rung.n for rung in self.rungs]}
        if any(rung.points != rung.n for rung in self.rungs):
            columns["points"] = [rung.points for rung in self.rungs]
        for position, epsilon in enumerate(self.epsilons):
            results = (rung.fragmentation[position] for rung in self.rungs)
            columns[f"N({cell_text(epsilon)})"] = [Bounds(r.lower, r.upper) for r in results]
        columns["best σ"] = [rung.sigma for rung in self.rungs]
        if self.horizon:
            columns[f"regret at T = {self.horizon}"] = [rung.regret for rung in self.rungs]
        rows = list(zip(*columns.values(), strict=True))
        return ResultTable("Along the ladder", list(columns), rows)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def ladder_profile(
    ladder: Ladder,
    sizes: Iterable[int] = DEFAULT_SIZES,
    epsilons: Iterable[RationalLike] = DEFAULT_SCALES,
    horizon: int = DEFAULT_HORIZON,
    functions: Callable[[Space], HypothesisClass] = thresholds,
    *,
    progress: Progress = lambda step: None,
) -> LadderProfile:
    """For each n: N(ε) of ``ladder(n)``, its best σ, and the minimax regret of ``functions(X)``.

    A game that is past the limits is `Skipped`, and a horizon of 0 leaves the games out. A table
    only suggests a limit: N(ε) can stay level for as long as the table lasts, and then grow.

    >>> from constructions.smoothness.ladders import LADDERS
    >>> rungs = ladder_profile(LADDERS["diracs"], [1, 3], ["1/2"], horizon=2).rungs
    >>> [(rung.fragmentation[0].lower, str(rung.sigma), str(rung.regret)) for rung in rungs]
    [(1, '1', '1/2'), (3, '1/3', '1')]
    """
    expect_function(ladder, "a ladder: a function from n to a family")
    expect_function(functions, "a function from a space to a class, such as thresholds")
    scales = tuple(
        dict.fromkeys(unit_scale(epsilon, "ε") for epsilon in as_tuple(epsilons, "scales"))
    )
    rounds = check_count(horizon, "the horizon")
    ordered = sorted({check_count(n, "n", least=1) for n in as_tuple(sizes, "sizes")})
    if not ordered:
        raise InputError("a ladder needs at least one size n")

    def measure(n: int) -> Rung:
        def report(step: str) -> None:
            progress(f"n = {n:,}: {step}")

        report("the family")
        family = ladder(n)
        if not isinstance(family, DistributionClass):
            raise InputError(
                f"the ladder gave a {type(family).__name__} at n = {n}; read_family makes a family"
            )
        space = family.space
        results = tuple(measured_fragmentation(family, scale, report) for scale in scales)
        # Equal terms are gathered, so that an irrational σ has a short formula.
        peaks = groupby(family.point_envelopes())
        sigma = 1 / sum((len(list(run)) * peak for peak, run in peaks), Fraction(0))
        if not rounds:
            return Rung(n, len(space), results, sigma, None)
        report("the minimax regret")
        regret = attempt(
            lambda: minimax_regret(functions(space), family, rounds), irrational_game(family)
        )
        return Rung(n, len(space), results, sigma, regret)

    return LadderProfile(scales, rounds, tuple(map(measure, ordered)))
