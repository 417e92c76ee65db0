"""A claim as obligations that cover spaces of every size, and every length."""

from contextlib import suppress
from typing import Any

from verify.claims.claim import Dependent
from verify.claims.domains.base import EmptyDomainError
from verify.evaluation.error_reports import describe
from verify.evaluation.evaluator import Evaluator
from verify.evaluation.task import Task
from verify.symbolic.coverage import Coverage
from verify.symbolic.general.cross_checks import GeneralTrace, cross_check
from verify.symbolic.general.general_paths import GeneralPath
from verify.symbolic.general.inputs import GeneralInputs
from verify.symbolic.general.vocabulary import VOCABULARY
from verify.symbolic.general.walking import BodyWalker, WalkedClaim
from verify.symbolic.obligations import Condition, Obligation
from verify.symbolic.obstacles import (
    DeadPath,
    Exhausted,
    Obstacle,
    OutOfBudget,
    Refusal,
    WorkBudget,
)
from verify.symbolic.paths import CURRENT_PATH
from verify.symbolic.terms import FALSE
from verify.symbolic.tracer import Tracer, why_it_raised
from verify.symbolic.tracing import Traced

DEFAULT_BUDGET = 300_000


def general_obligations(task: Task, *, budget: int = DEFAULT_BUDGET) -> Traced:
    """The obligations of every path, with the body's hints. Raises Obstacle if there are none.

    The scope is whole unless it matters how many members a family has.
    """
    if task.focus.interior or task.options.family is not None:
        raise Obstacle("a trace on every space takes no given family, and no boundary apart")
    evaluator = task.evaluator()
    coverage, traces = Coverage.of(evaluator.inputs), []
    try:
        for path in Tracer(evaluator, WorkBudget(budget)).paths(GeneralPath):
            traces.append(_run(evaluator, path, coverage))
    except OutOfBudget:
        raise Exhausted("it has too many cases, or too much work, to be traced") from None
    needed = _with_enough_members(traces, coverage)
    made = dict.fromkeys(t.obligation for t in needed if t.obligation.goals or t.obligation.defined)
    if not any(trace.obligation.goals and not trace.refusal for trace in traces):
        refusals = (trace.refusal for trace in traces if trace.refusal)
        raise next(refusals, Obstacle("nothing meets its premises, or it asserts nothing"))
    coverage.paths = len(made)
    return Traced(tuple(made), coverage, cross_check(evaluator, traces, coverage))


def _with_enough_members(traces: list[GeneralTrace], coverage: Coverage) -> list[GeneralTrace]:
    """A family whose envelope alone is read, on k events, acts as k of its members would.

    So up to k members cover every number of them, and the traces with more are not needed.
    """
    needed = traces
    for name in dict.fromkeys(name for trace in traces for name in trace.inputs.families):
        families = [t.inputs.families[name] for t in traces if name in t.inputs.families]
        reads = [family.envelopes_read for family in families]
        least, most = coverage.counts[name, "members"]
        enough = max(least, *(read or 0 for read in reads))
        is_uniform = not isinstance(traces[0].inputs.claim.inputs[name], Dependent)
        if is_uniform and None not in reads and enough <= most:
            del coverage.counts[name, "members"]
            needed = [t for t in needed if t.inputs.answers.get(name, [0])[0] <= enough]
    coverage.is_cut &= any(what != "entries" for _, what in coverage.counts)
    return needed


def _run(evaluator: Evaluator, path: GeneralPath, coverage: Coverage) -> GeneralTrace:
    path.vocabulary, path.dropped_premises = VOCABULARY, evaluator.focus.dropped_premises
    trace = GeneralTrace(GeneralInputs(path, evaluator.inputs, coverage))
    walker, token = BodyWalker(path, evaluator.focus), CURRENT_PATH.set(path)
    try:
        claim = WalkedClaim(walker, evaluator.claim)
        walker.run_claim(claim, _values(claim, walker, trace))
    except DeadPath:
        walker.goals.clear()
    except Refusal as refusal:
        path.stop = path.stop or refusal
    except Exception as error:
        with suppress(Refusal):
            path.refuse(why_it_raised(describe(error)))
    finally:
        CURRENT_PATH.reset(token)
    if isinstance(path.stop, Refusal) and path.has_branched:
        # That does no harm if nothing takes this path, which is then what has to be shown.
        trace.refusal, walker.goals = path.stop, [Condition(FALSE, path.stop.reason)]
    elif isinstance(path.stop, Obstacle):
        raise path.stop
    coverage.premises |= dict.fromkeys(premise.name for premise in path.premises if premise.name)
    trace.is_itemised = walker.is_itemised
    trace.obligation = Obligation(
        tuple(path.variables),
        tuple(path.premises),
        tuple(walker.goals),
        path.side_conditions(),
        tuple(dict.fromkeys(path.hints)),
    )
    return trace


def _values(claim: WalkedClaim, walker: BodyWalker, trace: GeneralTrace) -> dict[str, Any]:
    values: dict[str, Any] = {}
    admitted, inputs = walker.library.admitted, trace.inputs
    for name, declared in claim.claim.inputs.items():
        domain: Any = declared
        if isinstance(declared, Dependent):
            known = claim.settings | values
            try:
                domain = admitted(declared.build, name)(**{n: known[n] for n in declared.needs})
            except EmptyDomainError:
                walker.path.halt(DeadPath())
        walker.path.location = ""
        values[name] = admitted(inputs.general_value(name, domain), name)
        if inputs.entries:
            trace.entries[name] = inputs.entries
    return values
