"""Claims with state, or with relations that go unjudged. See test_routes.py for the names."""

import functools
import itertools
import sys
from fractions import Fraction
from types import SimpleNamespace

from constructions import for_all
from verify import claim, distributions, eq, ge, integers, le, pick, rationals, sampled_from

HALF = Fraction(1, 2)
on_x = claim(x=rationals(0, 1))
LIMITS = map(Fraction, ("1", "1/2"))
PAIRS = itertools.combinations(range(3), 2)
OPTIONS = SimpleNamespace(limits=iter([1, HALF]), top=1)
TABLE = {"limits": [(k for k in (1, HALF))]}


@on_x
def false_global_iterator(x):
    """LIMITS is an iterator"""
    return for_all(x <= k for k in LIMITS)


def some_pair(p):
    return any(p[i] + p[j] >= Fraction(2, 3) for i, j in PAIRS)


@claim(p=distributions(points=3))
def true_iterator_in_a_helper(p):
    """PAIRS is an iterator"""
    return some_pair(p)


@on_x
def false_iterator_in_an_attribute(x):
    """OPTIONS.limits is an iterator"""
    return all(x <= k for k in OPTIONS.limits)


@on_x
def fine_other_attribute(x):
    print(end="", file=sys.stderr)
    return le(x, OPTIONS.top)


@on_x
def false_generator_in_a_container(x):
    """an entry of TABLE is an iterator"""
    return all(x <= k for k in TABLE["limits"][0])


@on_x
def false_iterator_as_a_setting(x, limits=iter([1, HALF])):  # noqa: B008
    """limits is an iterator"""
    return all(x <= k for k in limits)


def below(limits):
    return lambda x: all(x <= k for k in limits)


is_below = below(reversed([1, HALF]))


@on_x
def false_iterator_in_a_closure(x):
    """limits is an iterator"""
    return is_below(x)


@functools.cache
def cached_limits():
    return iter([1, HALF])


@on_x
def false_cached_iterator(x):
    """cached result of cached_limits"""
    return all(x <= k for k in cached_limits())


@functools.cache
def cached_pair():
    return [3, 1]


@on_x
def false_cached_list(x):
    """changes the cached result of cached_pair"""
    pair = cached_pair()
    holds = x <= HALF or pair[0] <= pair[1]
    pair.sort()
    return holds


@claim(v=sampled_from({"a": [1, 2], "b": [3, 1]}), x=rationals(0, 1))
def false_sorted_input(v, x):
    holds = x <= HALF or v[0] <= v[1]
    v.sort()
    return holds


@claim(v=sampled_from([[1, 2], [3, 1]]))
def fine_growing_input(v, more=[]):  # noqa: B006
    length = len(v) + len(more)
    v.append(0)
    more.append(0)
    return le(length, 2)


class Urn:
    def __init__(self):
        self.balls = [1, 2]


@claim(urn=sampled_from({"urn": Urn()}), x=rationals(0, 1))
def fine_changed_object(urn, x):
    return le(x, urn.balls.pop() - 1)


PAIR = [3, 1]


@on_x
def false_sorted_global(x):
    """changes PAIR"""
    holds = x <= HALF or PAIR[0] <= PAIR[1]
    PAIR.sort()
    return holds


TOTAL = 0


@on_x
def true_running_total(x):
    """changes TOTAL"""
    global TOTAL
    TOTAL += x
    return le(TOTAL, 1)


class Ledger:
    entries = 0


@on_x
def false_class_attribute(x):
    """changes Ledger.entries"""
    Ledger.entries += 1
    return le(2 * x, Ledger.entries)


BY_WRONG_KEY = {}


@claim(n=integers(1, 9))
def false_stale_cache(n):
    """changes BY_WRONG_KEY"""
    return le(BY_WRONG_KEY.setdefault("square", n * n), 2 * n)


FACTORIALS, CALLS, SEEN = {0: 1}, [0], []


def factorial(n):
    if n not in FACTORIALS:
        FACTORIALS[n] = n * factorial(n - 1)
    return FACTORIALS[n]


@claim(n=integers(1, 20))
def fine_cache_counter_and_log(n):
    CALLS[0] += 1
    SEEN.append(n)
    return le(factorial(n), n**n)


@on_x
def false_side_changed_later(x):
    found = {1}
    yield eq(found, {1, 2})
    found.add(2)


@on_x
def false_dictionary_order(x):
    """dictionary order"""
    return le([0, 1 + x], [1, 0])


@claim(p=distributions(points=2))
def fine_list_against_tuple(p):
    return eq([[p[0], p[1]]], ((1 - p[1], 1 - p[0]),))


@claim(p=distributions(points=2))
def true_list_against_a_law(p):
    """never equals"""
    return eq(p, [p[0], p[1]])


@on_x
def false_dropped_list(x):
    """dropped"""
    [le(x, Fraction(1, k)) for k in (1, 2)]
    return le(x, 1)


@on_x
def false_list_never_returned(x):
    """dropped"""
    steps = []
    steps.append(le(x, HALF))
    return le(x, 1)


@on_x
def false_overwritten_in_a_loop(x):
    """dropped"""
    for k in (2, 1):
        last = le(x, Fraction(1, k))
    return last


def halves(x):
    yield le(x, HALF)


@on_x
def false_generator_never_run(x):
    """yield from"""
    halves(x)
    yield le(x, 1)


@on_x
def false_bare_comparison(x):
    """dropped"""
    x <= HALF  # noqa: B015
    return True


@on_x
def false_lists_taken_for_true(x):
    """counts as true"""
    return all([le(x, Fraction(1, k))] for k in (1, 2))


@on_x
def false_lists_joined_by_and(x):
    """counts as true"""
    return list(halves(x)) and [le(x, 1)]


@on_x
def fine_relations_left_unasked(x):
    cases = [le(x, HALF), ge(x, HALF)]
    chosen = cases[0]
    if x > HALF:
        chosen = cases[1]
    return any(cases) and chosen


@claim(n=integers(1, 2))
def fine_vast_pick(n):
    return ge(pick("k", range(10**30), lambda k: k > 10**6), 10**6)


@claim(n=integers(1, 2))
def false_vast_pick(n):
    return le(pick("k", range(10**12)), 10**11)


@claim(n=integers(1, 2))
def true_endless_pick(n):
    """options to list"""
    return ge(pick("k", itertools.repeat(1)), 0)


@on_x
def false_replaced_at_once(x):
    """dropped"""
    relation = le(x, HALF)
    relation = le(x, 1)
    return relation  # noqa: RET504


@on_x
def false_named_lists_joined_by_and(x):
    """counts as true"""
    first, second = [le(x, HALF)], [le(x, 1)]
    return first and second


@on_x
def false_all_of_lists(x):
    """counts as true"""
    return all(map(halves, [x]))


@on_x
def fine_test_for_emptiness(x):
    steps = [le(x, 1)]
    return steps and all(steps)


@claim(p=distributions(points=2))
def false_lists_compared_by_python(p):
    """dictionary order"""
    return [p[0] / 2, p[1]] <= [1, HALF]
