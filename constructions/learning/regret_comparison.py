"""The minimax regret, beside the worst-case regret of ERM and of Hedge."""

from dataclasses import dataclass
from fractions import Fraction

from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.learning.classes import HypothesisClass
from constructions.learning.dimensions import littlestone_dimension, vc_dimension
from constructions.learning.game.exact_regret import worst_case_regret
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.learners import ERM, Hedge
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.family import DistributionClass
from constructions.result_tables import Progress, ResultTable, Skipped, attempt, cell_text


@dataclass(frozen=True)
class RegretComparison:
    """Exact expected regrets, each against the adversary that is worst for that learner."""

    functions: HypothesisClass
    horizon: int
    minimax: Fraction
    erm: Fraction | Skipped
    hedge: Fraction | Skipped
    hedge_base: Fraction
    vc_dimension: int | Skipped
    littlestone_dimension: int | Skipped

    def table(self) -> ResultTable:
        """The three regrets, in all and for each round."""
        regrets = {"minimax": self.minimax, "ERM": self.erm, "Hedge": self.hedge}
        rows = [
            [name, regret, regret if isinstance(regret, Skipped) else regret / self.horizon]
            for name, regret in regrets.items()
        ]
        notes = [
            f"The class has size {len(self.functions):,}, VC dimension "
            f"{cell_text(self.vc_dimension)} and Littlestone dimension "
            f"{cell_text(self.littlestone_dimension)}.",
            "Each learner meets its own worst adaptive adversary. ERM gives ties to the first "
            f"function, and Hedge multiplies a weight by {self.hedge_base} for each mistake.",
        ]
        if self.minimax.denominator < 10**100 and cell_text(self.minimax) != str(self.minimax):
            notes.insert(0, f"The minimax regret is exactly {self.minimax}.")
        title = f"Expected regret at T = {self.horizon:,}"
        return ResultTable(title, ["learner", "regret", "per round"], rows, notes)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def irrational_game(family: DistributionClass) -> Skipped | None:
    """Why the game under this family is not solved, if its masses need not be rational."""
    if isinstance(family, ConstrainedFamily) and family.cap_corners() is None:
        return Skipped(
            "the exact game needs rational masses, which a power of z does not give; "
            "describe ρ by its corners"
        )
    return None


def compare_regrets(
    functions: HypothesisClass,
    family: DistributionClass,
    horizon: int,
    *,
    with_learners: bool = True,
    progress: Progress = lambda step: None,
) -> RegretComparison:
    """The minimax regret over `horizon` rounds, and what `ERM` and `Hedge` can be made to suffer.

    Raises TooLargeError if the game is too large. A learner that is past the limits is `Skipped`.

    >>> from constructions.learning.classes import thresholds
    >>> from constructions.measures.named import diracs
    >>> comparison = compare_regrets(thresholds(3), diracs(3), 4)
    >>> print(comparison.minimax, comparison.erm)
    5/4 3
    """
    rounds = check_count(horizon, "the horizon", least=1)
    if obstacle := irrational_game(family):
        raise InputError(obstacle.reason)
    progress("the minimax regret")
    minimax = minimax_regret(functions, family, rounds)
    hedge = Hedge(functions, rounds)

    def worst(name: str, learner: ERM | Hedge) -> Fraction | Skipped:
        if not with_learners:
            return Skipped("the learners were not asked for")
        progress(f"the regret of {name}")
        return attempt(lambda: worst_case_regret(learner, functions, family, rounds))

    regrets = worst("ERM", ERM(functions)), worst("Hedge", hedge)
    progress("the dimensions of the class")
    vc = attempt(lambda: vc_dimension(functions))
    littlestone = attempt(lambda: littlestone_dimension(functions))
    return RegretComparison(functions, rounds, minimax, *regrets, hedge.base, vc, littlestone)
