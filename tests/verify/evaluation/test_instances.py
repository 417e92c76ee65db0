from fractions import Fraction
from itertools import product

from constructions import Distribution, Space
from verify import Domain, Scope, claim, distributions, integers
from verify.evaluation.instances import Inputs
from verify.evaluation.options import Options


class Letters(Domain):
    listings = 0

    def draw(self, source):
        return source.choice("ab")

    def from_json(self, data, scope):
        return data

    def enumerate(self, scope):
        self.listings += 1
        return iter("ab")


def test_a_domain_is_listed_once_for_all_values_of_the_inputs_before_it():
    letters = Letters()

    @claim(a=integers(1, 3), b=letters, c=lambda a: integers(1, a), d=integers(0, 1))
    def anything(a, b, c, d):
        return True

    inputs = Inputs(anything, Options())
    listed = [tuple(i.values.values()) for i in inputs.enumerate(inputs.scope({}, 8), {})]
    every = product((1, 2, 3), "ab", (1, 2, 3), (0, 1))
    assert listed == [(a, b, c, d) for a, b, c, d in every if c <= a]
    assert letters.listings == 1


def test_a_law_fits_only_a_space_of_its_size():
    space = Space(2)
    law = Distribution([Fraction(1, 3), Fraction(2, 3)], space)
    assert distributions().fit(law, Scope({None: space})) is law
    assert distributions().fit(law, Scope({None: Space("ab")})).space == Space("ab")
    assert distributions().fit(law, Scope({None: Space(3)})) is None
