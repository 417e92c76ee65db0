import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError
from constructions.learning.classes import thresholds
from constructions.measures.distribution import uniform
from constructions.measures.space import Space
from constructions.privacy.accuracy import example_space, failure_probability, labelled, risk
from constructions.privacy.exponential import exponential_learner
from constructions.privacy.mechanisms import Mechanism
from tests.constructions.privacy import naive
from tests.strategies import events_on, laws_on, scales, spaces


@given(spaces(2), scales, st.data())
def test_failure_probability_follows_the_definition(space, epsilon, data):
    learner, F = data.draw(naive.learners_on(space)), data.draw(naive.classes_on(space))
    D = data.draw(laws_on(example_space(space)))
    assert failure_probability(learner, F, D, epsilon) == naive.failure(learner, F, D, epsilon)


@given(spaces(), st.data())
def test_risk_under_the_labels_of_a_function_is_the_mass_of_disagreement(space, data):
    mu, f, g = (data.draw(each(space)) for each in (laws_on, events_on, events_on))
    assert risk(f, labelled(mu, g)) == mu(f ^ g)
    assert labelled(mu, g) == labelled(mu, lambda x: int(x in g))


def test_bad_input_names_its_cause():
    F, D = thresholds(2), labelled(uniform(2), {1})
    with pytest.raises(SpaceMismatchError, match="labelled"):
        risk(Space(2).whole, uniform(2))
    with pytest.raises(InputError, match=r"\[0, 1\]"):
        labelled(uniform(2), lambda x: 2)
    with pytest.raises(InputError, match="set of points"):
        labelled(uniform(2), [0, 1])
    with pytest.raises(InputError, match="negative"):
        failure_probability(exponential_learner(F, 1, 2), F, D, -1)
    with pytest.raises(InputError, match="must be an event"):
        failure_probability(Mechanism(lambda _: [1], D.space, 1, 1), F, D, 0)
