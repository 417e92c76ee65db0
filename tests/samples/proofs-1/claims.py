"""The claims that the stored certificates, witness and report beside this file are about."""

from constructions import are_independent, kl, log, mutual_information, sqrt, total_variation
from verify import claim, distributions, integers, joint_distributions, le, rationals, require


@claim(x=rationals(-1, None, open_low=True))
def tangent(x):
    return le(log(1 + x), x)


@claim(p=distributions(), q=distributions())
def pinsker(p, q):
    return le(2 * total_variation(p, q) ** 2, kl(p, q))


@claim(T=integers(1))
def inverse_roots(T):
    return le(sum(1 / sqrt(t) for t in range(1, T + 1)), 2 * sqrt(T))


@claim(joint=joint_distributions("X", "Y", "Z"))
def data_processing(joint):
    require("X → Y → Z", are_independent(joint, 0, 2, given=1))
    return le(mutual_information(joint, 0, 2), mutual_information(joint, 0, 1))


@claim(x=rationals(0, None, open_low=True))
def too_steep(x):
    return le(log(x), x / 3)
