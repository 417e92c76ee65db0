"""What the search relies on, asked of every domain. A new public one is found by itself."""

import inspect
import json
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import pytest

import verify
from constructions import INFINITY, Distribution, Family, Space
from verify import (
    Domain,
    Merge,
    Scope,
    Size,
    adaptive_processes,
    distributions,
    events,
    families,
    functions,
    integers,
    joint_distributions,
    mapped,
    members_of,
    monotone_sequences,
    predictable,
    predictable_events,
    rationals,
    sampled_from,
    sequences,
    smooth,
)
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.scope import numbered_space
from verify.claims.domains.source import Far, SeededSource
from verify.evaluation.instances import Inputs
from verify.evaluation.options import Options
from verify.paper.catalogue import PAPER

BASE = Distribution(["1/2", "1/3", "1/6", 0])
UNIT = rationals(0, 1)


def a_process():
    source = SeededSource("process", points=(2, 2))
    source.begin()
    return adaptive_processes(horizon=2).draw(source)


WITH_ARGUMENTS = {
    "rationals": rationals(-2, "7/2", open_low=True),
    "rationals, narrow": rationals("1000/3001", "1001/3001", open_low=True, open_high=True),
    "rationals, positive": rationals(0, None, open_low=True),
    "rationals, negative": rationals(-INFINITY, -3),
    "rationals, all": rationals(None, None),
    "integers": integers(-5, 10**30),
    "integers, upwards": integers(2),
    "integers, downwards": integers(None, -4),
    "integers, all": integers(None),
    "sampled_from": sampled_from({"least": min, "most": max}),
    "mapped": mapped(integers(1), lambda k: 2 * k + 1, lambda n: n // 2),
    "distributions, labelled": distributions("abc"),
    "smooth": smooth(BASE, "2/3"),
    "families, smooth": families(of=smooth(BASE, "1/2"), members=2),
    "members_of": members_of(Family([BASE, [0, 0, 0, 1]])),
    "events, pairs": events([(0, 0), (0, 1), (1, 0)]),
    "sequences": sequences(rationals(0, 1, open_low=True, open_high=True)),
    "sequences, signed": sequences(rationals(None, None), max_length=9),
    "sequences, of laws": sequences(distributions(), min_length=0),
    "monotone_sequences": monotone_sequences(UNIT),
    "functions, to integers": functions(integers(0, 3)),
    "joint_distributions, independent": joint_distributions(2, "Y", independent=[0, 1]),
    "predictable": predictable(UNIT, a_process()),
    "predictable_events": predictable_events(a_process()),
}


def public_factories():
    for name in verify.__all__:
        made = getattr(verify, name)
        if inspect.isfunction(made) and "Domain[" in str(made.__annotations__.get("return")):
            yield name, made


def needs_arguments(factory):
    try:
        inspect.signature(factory).bind()
    except TypeError:
        return True
    return False


DOMAINS = WITH_ARGUMENTS | {
    name: factory() for name, factory in public_factories() if not needs_arguments(factory)
}
every_domain = pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)


def drawn(domain, count, far=None, interior=False, points=(1, 4)):
    source = SeededSource("conformance", points=points, interior=interior)
    source.far = far
    for _ in range(count):
        source.begin()
        yield domain.draw(source), source


def assert_is_member(domain, value, scope):
    stored = json.loads(json.dumps(domain.to_json(value)))
    assert domain.to_json(domain.from_json(stored, scope)) == stored
    assert domain.to_json(domain.fit(value, scope)) == stored


def test_no_public_domain_is_left_out():
    names = dict(public_factories())
    assert {"rationals", "distributions", "psd_matrices"} <= names.keys() <= DOMAINS.keys()
    assert all(isinstance(domain, Domain) for domain in DOMAINS.values())


@every_domain
@pytest.mark.parametrize(
    "setting",
    [{}, {"interior": True}, {"far": Far(size=8, integer=10**12, digits=60)}],
    ids=["usual", "interior", "far"],
)
def test_drawn_and_nearby_values_lie_in_the_domain(domain, setting):
    for value, source in drawn(domain, 8, **setting):
        assert_is_member(domain, value, source)
        assert_is_member(domain, domain.nearby(domain.nearby(value, source), source), source)
        number, unit = domain.measure(value)
        assert type(number) in (int, Fraction)
        assert isinstance(unit, str)
        assert isinstance(domain.size(value), Size)
        assert domain.show(value)


@every_domain
def test_the_seed_decides_the_draws(domain):
    first, again = ([domain.to_json(value) for value, _ in drawn(domain, 5)] for _ in range(2))
    assert first == again


@every_domain
def test_whatever_shrinking_proposes_is_refused_or_made_to_fit(domain):
    for value, source in drawn(domain, 3, points=(3, 3)):
        for candidate in [*islice(domain.simpler(value), 8), domain.rounded(value, 2)]:
            if (fitted := domain.fit(candidate, source)) is not None:
                assert_is_member(domain, fitted, source)
        for name, space in source.spaces.items():
            merge = Merge(space, numbered_space(2, name), lost=2, kept=0)
            scope = Scope({**source.spaces, name: merge.new})
            if (fitted := domain.fit(domain.merged(value, merge), scope)) is not None:
                assert_is_member(domain, fitted, scope)


@every_domain
def test_listed_values_lie_in_the_domain_and_come_once(domain):
    [(_, source)] = drawn(domain, 1)
    scope = Scope({name: Space(2, name) for name in source.spaces}, denominator=2, length=2)
    listed = list(islice(domain.enumerate(scope) or (), 40))
    for value in listed:
        assert_is_member(domain, value, scope)
    assert len({json.dumps(domain.to_json(value)) for value in listed}) == len(listed)
    assert isinstance(domain.extent(scope), str)


@pytest.mark.slow
@pytest.mark.parametrize("result", PAPER.results, ids=lambda result: result.id)
def test_the_inputs_of_the_paper_are_read_back_as_drawn(result):
    for claim in result.claims:
        inputs = Inputs(claim, Options())
        source = inputs.source("conformance")
        for far in (None, None, Far(digits=20), Far(integer=45)):
            source.far = far
            source.begin()
            with suppress(EmptyDomainError):
                instance = inputs.draw(source)
                for each in filter(None, (instance, inputs.nearby(instance, source))):
                    sizes = {name: len(space) for name, space in each.spaces.items()}
                    assert inputs.from_json(sizes, each.to_json()).to_json() == each.to_json()
