"""What holds for every public name: it has an example, and it refuses a wrong argument clearly."""

import inspect
from fractions import Fraction

import networkx as nx
import pytest

import constructions as c

p, q = c.uniform(2), c.Distribution(["1/4", "3/4"])
U, F, X = c.Family([p, q]), c.thresholds(2), c.DivisibleSpace(2)
joint, sets = c.product(p, q), (p.space.event([0]), p.space.event([1]))
half, rho, graph = Fraction(1, 2), c.linear_tolerance("1/2"), nx.path_graph(3)
process = c.AdaptiveProcess.independent([p, q])
learner, adversary = c.ERM(F), c.iid_adversary(p, F[1])
mechanism = c.exponential_learner(F, 1, 2)
zeros, ones = c.labelled(p, F[2]), c.labelled(p, F[0])

CALLS = {
    "AdaptiveProcess": (lambda past: p, 2, 2),
    "Channel": ([p, q], 2, 2),
    "ConvexFunction": ([(1, 0)],),
    "CountingMechanism": (lambda counts: p, 2, 1, 2),
    "Distribution": ([0, 1], 2),
    "DivisibleSpace": (2, [0]),
    "DivisibleTolerance": (U, p, X),
    "ERM": (F,),
    "Family": ([p], 2, ["p"]),
    "Hedge": (F, 2),
    "HypothesisClass": ([[0]], 2),
    "IndexedFamily": (lambda i: [{i: 1}],),
    "Martingale": (process, lambda past, x: 0),
    "Mechanism": (lambda data: p, 2, 1, 2),
    "Predictable": ({(): 1},),
    "ReconstructedRCover": (F, 2),
    "SmoothFamily": (p, half),
    "Space": (2,),
    "ToleranceFamily": (p, rho),
    "TotalVariationBall": (p, half),
    "adaptive_adversary": (lambda past: p, lambda past, x: 0, U),
    "are_independent": (joint, 0, 1),
    "audit_privacy": (mechanism, 2),
    "audit_pure_privacy": (mechanism,),
    "binomial": (2, half),
    "bisection_adversary": (c.spilling_family(), lambda past, x: 1, half, 2),
    "concave_majorant": (rho,),
    "conditional": (p, [0]),
    "conditional_entropy": (joint, 0, 1),
    "conflict_graph": (sets, [p, q], half),
    "covariance": (p, [0, 1], [1, 0]),
    "covering_radius": (F, F, U),
    "dirac": (0, 2),
    "disjoint_sets": (U, [[0, 1]], half),
    "entropy": (p,),
    "expectation": (p, [0, 1]),
    "expected_regret": (learner, adversary, F, 2),
    "exponential_learner": (F, 2, 2),
    "exponential_sample_size": (2, half, half, half),
    "f_divergence": (p, q, lambda t: t - 1),
    "failure_probability": (mechanism, F, ones, half),
    "family_profile": (U, [half], p),
    "greedy_cover": (U, half, "printed"),
    "hard_instance": (U, sets, 1, half, 2),
    "heaviest_subset": (p, q, X.whole, half),
    "hidden_path": (c.hard_instance(U, sets, 1, half, 2).adversary, 2),
    "hockey_stick": (p, q, 2),
    "if_else": (True, 1, 2),
    "iid": (p, 2),
    "iid_adversary": (p, F[1], half),
    "implies": (True, False),
    "is_uniform_cover": (F, F, U, half),
    "labelled": (p, F[1]),
    "ladder_profile": (c.diracs, [2], [half], 1, c.thresholds),
    "light_point_truncation": (p, q, half, half, [0]),
    "majority_learner": (2, 2, 2),
    "majority_worst_failure": (2, half, 2),
    "marginal": (joint, 0),
    "markov_chain": (p, c.Channel([p, q])),
    "medium_subset": (p, X.whole, half),
    "mixture": ([p, q], [half, half]),
    "mixture_base_measure": (U, [half, "1/8"]),
    "mutual_information": (joint, 0, 1),
    "negation": (True,),
    "oblivious_adversary": ([(p, F[1])], half),
    "private_base": (half,),
    "private_sample_lower_bound": (F, zeros, ones, "1/4", half, "1/4"),
    "probability": (p, lambda x: x > 0),
    "product_of_thresholds": (2, 1),
    "push_forward": (p, [0, 1], 2),
    "read_class": ([[0, 1]], 2),
    "read_distribution": ([0, 1], "ab"),
    "read_family": ([[0, 1]],),
    "regret_on": (learner, [(0, 1)], F),
    "renyi": (p, q, 2),
    "risk": (F[0], ones),
    "separated_sets": (U, half, half, sets),
    "sequence_adversary": ([(0, 1)], 2),
    "simulate": (learner, adversary, F, 2),
    "small_sets_stay_small": (U, p, half, half),
    "smoothness_violation": (U, p, rho),
    "spike": (2, half),
    "spilling_family": (half, [(half, half)]),
    "suffix_unions": (sets,),
    "threshold_reduction": (sets, [p, q], []),
    "worst_case_regret": (learner, F, U, 2),
    "worst_erm_mistakes": (F, U, 2, F[1]),
}
SHARED_CALLS = {
    "all_functions diracs example_space intervals product_space singletons thresholds uniform "
    "rational_at": (2,),
    "bernoulli binary_entropy ceil exp floor linear_tolerance rational_index sqrt": (half,),
    "log power power_tolerance": (half, 2),
    "cosh discrete_laplace erf gamma geometric laplace normal_cdf poisson sinh tanh": (half,),
    "chi_squared_cdf": (half, 3),
    "lambert_w": (half, 0),
    "identity": (2,),
    "sum_over": (p.space, lambda x: 1),
    "mgf sum_of_draws": (p, 2),
    "det diag eigenvalues inverse is_psd matrix rank singular_values trace": ([[2, 1], [1, 2]],),
    "matrix_power norm": ([[2, 1], [1, 2]], 2),
    "matrix_function": ([[2, 1], [1, 2]], c.exp),
    "vector": ([1, 2],),
    "outer": ([1, 2], [3]),
    "for_all exists": ([True],),
    "single variance": (p,),
    "chi_squared kl product squared_hellinger total_variation": (p, q),
    "piecewise_linear_tolerance step_tolerance": ([(half, 1)],),
    "fragmentation_breakpoints smoothest_base": (U,),
    "fragmentation fragmentation_number scale_base_measure": (U, half),
    "best_sigma least_well_behaved_tolerance tightest_tolerance tolerance_bounds": (U, p),
    "density_truncation": (p, q, half, half),
    "density_coupling light_point_coupling": (process, q, half, half),
    "greedy_independent_set maximum_independent_set turan_bound": (graph,),
    "deepest_shattered_tree is_generalized_threshold largest_shattered_set littlestone_dimension "
    "vc_dimension": (F,),
    "greedy_packing greedy_uniform_cover maximum_packing minimum_uniform_cover": (F, U, half),
    "compare_regrets minimax_regret solve_game": (F, U, 2),
}
CALLS |= {name: call for names, call in SHARED_CALLS.items() for name in names.split()}

# What a user might pass by a slip: a raw list, a float, or the neighbouring argument.
SLIPS = [None, -1, 0.5, "x", [], [0, 1], [[1, 0], [0, 1]], p, c.uniform(3), U, F]


def is_error(value):
    return inspect.isclass(value) and issubclass(value, Exception)


PUBLIC = {name: getattr(c, name) for name in c.__all__}
CALLABLE = [name for name, value in PUBLIC.items() if callable(value) and not is_error(value)]


@pytest.mark.parametrize("name", CALLABLE)
def test_it_has_an_example(name):
    assert ">>>" in PUBLIC[name].__doc__


def test_every_function_is_tried_with_wrong_arguments():
    untried = {name for name in CALLABLE if inspect.isfunction(PUBLIC[name])} - CALLS.keys()
    # These compare whatever the builtins do, and fail as those do.
    assert untried == {"maximum", "minimum"}


@pytest.mark.parametrize("name", sorted(CALLS))
def test_a_wrong_argument_gets_a_typed_error(name):
    function, good = PUBLIC[name], CALLS[name]
    function(*good)
    leaks = []
    for position in range(len(good)):
        for slip in SLIPS:
            try:
                function(*good[:position], slip, *good[position + 1 :])
            except c.SmoothcheckError:
                pass
            except Exception as error:
                leaks.append(f"argument {position} = {slip}: {error!r}")
    assert not leaks


@pytest.mark.parametrize(
    "call",
    [
        lambda: c.diracs(10**5),
        lambda: c.spike(10**5, half),
        lambda: c.LADDERS["fading-spike"](10**5),
        lambda: c.thresholds(10**5),
        lambda: c.singletons(10**5),
        lambda: c.intervals(1400),
        lambda: c.fragmentation(c.single(c.uniform(40_000)), half),
        lambda: c.product_of_thresholds(10**5, 10**4),
        lambda: c.example_space(10**6 + 1),
        lambda: c.simulate(learner, adversary, F, 10**10),
        lambda: c.greedy_cover(U, 1, "printed", max_steps=10**7, stop_at_cycle=False),
    ],
)
def test_a_huge_input_is_refused(call):
    with pytest.raises(c.TooLargeError):
        call()
