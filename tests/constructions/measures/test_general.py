from fractions import Fraction

import pytest

from constructions import Distribution, InputError, entropy, kl, mutual_information
from constructions.measures.general import General
from constructions.measures.moments import sum_over

P = Distribution(["1/2", "1/3", "1/6"])


class Echo(General):
    def answer(self, function, *arguments, **named):
        return function, arguments, named


def test_a_general_law_answers_by_name_wherever_it_stands():
    law = Echo()
    assert kl(P, law) == ("kl", (P, law), {})
    assert entropy(p=law, base=2) == ("entropy", (), {"p": law, "base": 2})
    assert mutual_information(law, 0, given=2) == ("mutual_information", (law, 0), {"given": 2})


def test_sum_over_a_space_and_an_event():
    assert sum_over(P.space, lambda x: x * P[x]) == Fraction(2, 3)
    assert sum_over(P.space.event([1, 2]), lambda x: P[x]) == Fraction(1, 2)
    assert type(sum_over(P.space.event(), lambda x: 1)) is Fraction


def test_sum_over_names_a_wrong_argument():
    with pytest.raises(InputError, match="a space or an event first, not a Distribution"):
        sum_over(P, lambda x: 1)
    with pytest.raises(InputError, match="each term"):
        sum_over(P.space, lambda x: None)
