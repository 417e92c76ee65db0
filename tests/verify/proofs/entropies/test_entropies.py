"""The entropy prover by itself, with no search before it."""

import copy
import random
from fractions import Fraction
from itertools import combinations

import msgspec
import pytest

from constructions import (
    Distribution,
    InputError,
    are_independent,
    conditional_entropy,
    entropy,
    marginal,
    markov_chain,
    mutual_information,
    product_space,
)
from constructions.measures.space import Space
from verify import (
    channels,
    check,
    claim,
    distributions,
    eq,
    joint_distributions,
    le,
    lt,
    rationals,
    require,
)
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.outcomes.certificate import ProofCertificate
from verify.proofs.interface import Declined, Proved
from verify.proofs.table import PROVERS

PROVER = PROVERS["entropies"]
I = mutual_information  # noqa: E741


def H(joint, *coordinates):
    return entropy(marginal(joint, coordinates))


def named(count, **options):
    return joint_distributions(*(f"X{i}" for i in range(1, count + 1)), **options)


@claim(J=named(3))
def data_processing(J, c=1):
    require("Markov", are_independent(J, 0, 2, given=1))
    return le(c * I(J, 0, 2), I(J, 0, 1))


@claim(J=named(3))
def han(J, c=1):
    return le(c * 2 * entropy(J), H(J, 0, 1) + H(J, 1, 2) + H(J, 0, 2))


@claim(J=named(3, independent=(0, 1)))
def superadditive(J, c=1):
    return le(c * (I(J, 0, 2) + I(J, 1, 2)), I(J, (0, 1), 2))


@claim(J=joint_distributions("M", "C", "K"))
def perfect_secrecy(J, c=1):
    require("secret", eq(I(J, 0, 1), 0))
    require("decodable", conditional_entropy(J, 0, given=(1, 2)) == 0)
    return le(c * H(J, 0), H(J, 2))


@claim(J=named(5))
def shearer(J, c=1):
    return le(c * 2 * entropy(J), sum(H(J, i, (i + 1) % 5) for i in range(5)))


@claim(J=named(8))
def long_chain(J, c=1):
    for k in range(2, 8):
        require(f"Markov at {k}", are_independent(J, tuple(range(k - 1)), k, given=k - 1))
    return le(c * I(J, 0, 7), I(J, 3, 4))


@claim(p=distributions(), K=channels(None, "Y"), L=channels("Y", "Z"))
def through_channels(p, K, L, c=1):
    yield le(c * I(K.then(L).joint(p), base=2), I(markov_chain(p, K, L), 0, 1, base=2))
    yield le(I(K.joint(p)), min(entropy(p), entropy(K(p))))


@claim(J=named(3), leak=rationals(0, None))
def leaky_secrecy(J, leak, c=1):
    require("nearly secret", le(I(J, 0, 1), leak))
    require("decodable", le(conditional_entropy(J, 0, given=(1, 2)), 0))
    return le(c * H(J, 0), H(J, 2) + leak)


TRUE = [data_processing, han, superadditive, perfect_secrecy, shearer, long_chain]
TRUE += [through_channels, leaky_secrecy]


def stored(document):
    return msgspec.convert(document, ProofCertificate)


def task_of(subject):
    return Task(subject, Options())


@pytest.mark.parametrize("subject", TRUE, ids=lambda subject: subject.id)
def test_it_is_proved_and_its_false_twins_are_not(subject):
    answer = PROVER(task_of(subject))
    assert isinstance(answer, Proved)
    assert answer.report.scope.startswith("every finite space")
    for factor in (Fraction(1001, 1000), 1 + Fraction(1, 10**30)):
        twin = task_of(subject.variant(c=factor))
        assert isinstance(PROVER(twin), Declined)
        with pytest.raises(InputError, match="does not prove"):
            PROVER.confirm(twin, stored(answer.report.certificate))


def test_the_proof_reads_as_a_decomposition():
    outcome = check(data_processing)
    assert outcome.verdict == "proved"
    assert outcome.proof.lines[1] == "  = I(X1; X2 | X3) + [−I(X1; X3 | X2)]."
    assert '"Markov"' in outcome.proof.lines[2]


@claim(J=named(4))
def zhang_yeung(J):
    bound = I(J, 0, 1) + I(J, 0, (2, 3)) + 3 * I(J, 2, 3, given=0) + I(J, 2, 3, given=1)
    return le(2 * I(J, 2, 3), bound)


def test_an_infeasible_programme_refutes_nothing():
    answer = PROVER(task_of(zhang_yeung))
    assert "refutes nothing" in answer.reason
    assert answer.open_goal.endswith("≥ 0")


@pytest.mark.parametrize(
    "body",
    [
        lambda J: lt(0, entropy(J)),
        lambda J: le(0, entropy(J) / entropy(J)),
        lambda J: le(0, entropy(J, base=Fraction(1, 2))),
        lambda J: le(entropy(J, base=2), entropy(J)),
        lambda J: le(-1, 0) if not isinstance(J, Distribution) else le(1, 0),
        lambda J: le(0, entropy(J)) if J else le(1, 0),
        lambda J: le(0, entropy(J) - len(J)),
        lambda J: le(0, I(J, 0, 2)),
        lambda J: le(0, I(marginal(J, 0))),
        lambda J: le(0, entropy(J)) if I(J) == 0 else le(I(J), 0),
    ],
)
def test_a_false_or_undefined_claim_is_declined(body):
    assert isinstance(PROVER(task_of(claim(J=named(2))(body))), Declined)


def test_channels_that_do_not_fit_are_declined():
    assert isinstance(PROVER(task_of(through_channels.variant(L=channels("W", "Z")))), Declined)


def test_a_changed_weight_is_rejected():
    certificate = PROVER(task_of(shearer)).report.certificate
    for position in range(len(certificate["cases"][0]["proof"]["sums"][0])):
        for weight in ("0", "-1", "1000001/1000000", "1e3", 1):
            damaged = copy.deepcopy(certificate)
            damaged["cases"][0]["proof"]["sums"][0][position][0] = weight
            with pytest.raises(InputError):
                PROVER.confirm(task_of(shearer), stored(damaged))


def test_random_inequalities_on_three_variables_are_proved_exactly_when_true():
    """Copies of one bit, and the parity of two, span all that three entropies can do."""
    bits = product_space(Space(2), Space(2), Space(2))
    subsets = [s for size in (1, 2, 3) for s in combinations(range(3), size)]
    half, quarter = Fraction(1, 2), Fraction(1, 4)
    copies = [{(0, 0, 0): half, tuple(int(i in s) for i in range(3)): half} for s in subsets]
    parity = {(a, b, a ^ b): quarter for a in (0, 1) for b in (0, 1)}
    rays = [Distribution([law.get(x, 0) for x in bits], bits) for law in (*copies, parity)]

    @claim(J=named(3))
    def linear(J, weights=()):
        return le(0, sum(w * H(J, *s) for w, s in zip(weights, subsets, strict=True)))

    generator, truths = random.Random(0), []
    for _ in range(60):
        subject = linear.variant(weights=tuple(generator.randint(-2, 3) for _ in subsets))
        truths.append(all(subject(ray) for ray in rays))
        assert isinstance(PROVER(task_of(subject)), Proved) == truths[-1]
    assert 10 < sum(truths) < 50
