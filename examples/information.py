"""Entropy and mutual information. Run: smoothcheck check examples/information.py

`conditioning_on_independent_noise` and `gilmer` are false. `fano` is true.
"""

from fractions import Fraction

from constructions import (
    binary_entropy,
    conditional_entropy,
    entropy,
    iid,
    kl,
    log,
    mutual_information,
    probability,
    push_forward,
)
from verify import claim, eq, gt, joint_distributions, le, lt, note, require


@claim(joint=joint_distributions("X", "Y", "Z", independent=(0, 2)), max_points=4)
def conditioning_on_independent_noise(joint):
    """If X and Z are independent, then I(X; Y | Z) = I(X; Y)."""
    return eq(mutual_information(joint, 0, 1, given=2), mutual_information(joint, 0, 1))


@claim(joint=joint_distributions("X", "X"), min_points=2)
def fano(joint):
    """If Y guesses X among n values with error e, then H(X | Y) ≤ h(e) + e·log(n − 1)."""
    n = len(joint.space.factors[0])
    error = note("e", probability(joint, lambda pair: pair[0] != pair[1]))
    return le(conditional_entropy(joint, 0, given=1), binary_entropy(error) + error * log(n - 1))


# A subset of {1, 2} is written as a pair of bits.
@claim(A=joint_distributions(2, 2))
def gilmer(A):
    """For i.i.d. random subsets A, B of {1, 2}, with H(A) > 0 and each element present with
    probability below 1/2: H(A∪B) + KL(A∪B ‖ A) > H(A). (Conjectured in arXiv:2211.09055.)
    """
    require("1 is rare", lt(A[1, 0] + A[1, 1], Fraction(1, 2)))
    require("2 is rare", lt(A[0, 1] + A[1, 1], Fraction(1, 2)))
    require("H(A) > 0", gt(entropy(A), 0))
    union = note("A∪B", push_forward(iid(A, 2), lambda sets: tuple(map(max, *sets)), A.space))
    return gt(entropy(union) + kl(union, A), entropy(A))
