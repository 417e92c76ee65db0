"""From a formula's text to the question that it asks."""

from collections.abc import Sequence

from constructions.errors import InputError
from verify.reading.formulas import indices, laws, limits, ranges
from verify.reading.formulas.clauses import read_clauses
from verify.reading.formulas.definitions import take_definitions
from verify.reading.formulas.functions import ANY_POSITION, NAMED
from verify.reading.formulas.indices import Offset, Positions, free_names
from verify.reading.formulas.operations import Reader
from verify.reading.formulas.question import Question, Range
from verify.reading.formulas.spellings import GREEK


def read_question(
    formula: str, given: Sequence[str] = (), integers: Sequence[str] = ()
) -> Question:
    """Raises InputError, with a caret under the place, for what cannot be read."""
    reader = Reader()
    goals, conditions = read_clauses(formula, given, reader)
    declared = [read_clauses(f"{name} ∈ Z", (), Reader())[0][0] for name in integers]
    clauses = limits.with_limits([*goals, *conditions])
    for goal in clauses[: len(goals)]:
        limits.refuse_stray_indices(goal)
    sequences, lettered = indices.sequence_names(clauses), laws.lettered_laws(clauses)
    clauses = [indices.flattened(clause, sequences) for clause in clauses]
    declared = [indices.flattened(clause, sequences) for clause in declared]
    question = Question(clauses[: len(goals)], clauses[len(goals) :], reader.doubts)
    if sequences:
        # A condition on a_t, with t free, is about every entry, and so says nothing of how many.
        placed = [c for c in clauses if c in question.goals or indices.sequence_names([c])]
        question.positions = indices.positions_in(placed)
        ranges.take_index_ranges(question)
    laws.sort_out_laws(question, [*lettered, *laws.take_stated_laws(question)])
    _find_variables(question, sequences)
    _refuse_lost_conditions(question)
    _refuse_numbers_as_functions(question)
    for name in (clause.parts[0] for clause in declared):
        if name.value not in {*question.scalars, *question.sequences, question.length}:
            raise InputError(
                f"{name.value} is to be an integer, but the formula has no such number"
            )
    question.premises = [*declared, *question.premises]
    ranges.take_ranges(question)
    ranges.refuse_runaway_counts(question)
    take_definitions(question)
    return question


def _refuse_lost_conditions(question: Question) -> None:
    """a_i ≥ 0 beside a_1 + a_2 would be about a third number, and the formula wrongly refuted."""
    in_goals = {name for goal in question.goals for name in goal.names()}
    stems = {name.partition("_")[0] for name in in_goals}
    for premise in question.premises:
        for name in premise.names() - in_goals:
            stem, _, subscript = name.partition("_")
            if stem in stems and subscript in ("i", "j", "t", ANY_POSITION):
                raise premise.place.mistake(
                    f"no sum runs over {stem}, so it is no sequence; give its conditions one by one"
                )


def _refuse_numbers_as_functions(question: Question) -> None:
    """Beside a horizon H, H(1 − γ) is no entropy."""
    for part in question.parts():
        letter = part.place.typed.lstrip("({[\\ ").partition("(")[0].strip()
        name = GREEK.get(letter, letter)
        if part.kind == "call" and name in NAMED and name in question.scalars:
            raise part.place.mistake(f"{name} is also a number here; to multiply, write {name}*(…)")


def _find_variables(question: Question, sequences: set[str]) -> None:
    clauses = [*question.goals, *question.premises]
    if question.laws and not question.positions:
        in_goals = any("n" in goal.names() for goal in question.goals)
        if in_goals and not any("n" in premise.names() for premise in question.premises):
            question.positions = Positions(1, Offset("n", 0))
    if question.laws and question.positions not in (None, Positions(1, Offset(question.length, 0))):
        raise question.goals[0].place.mistake("the masses of a distribution run from 1 to n")
    question.sequences = {name: Range() for name in sorted(sequences - set(question.laws))}
    taken = {*question.laws, *question.random_variables, question.length}
    for clause in clauses:
        running = "" if clause in question.goals else question.running_index(clause)
        for name in free_names(clause):
            if name in question.sequences:
                raise clause.place.mistake(f"{name} is a sequence, and needs its subscript")
            if name not in taken and name != running:
                question.scalars.setdefault(name, Range())
