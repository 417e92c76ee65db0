import itertools
import tracemalloc

from verify import check, claim, integers, le, pick, replay
from verify.evaluation.pickers import AllPicks, HintedPicker


def test_every_sequence_of_admissible_choices_is_played_once():
    picks, played = AllPicks(), []
    while not played or picks.advance():
        first = picks("a", range(4), lambda k: k != 1)
        played.append((first, picks("b", range(3), lambda k, first=first: k < first)))
    assert played == [(0, None), (2, 0), (2, 1), (3, 0), (3, 1), (3, 2)]


def test_a_pick_with_nothing_admissible_takes_no_hint():
    picker = HintedPicker([2])
    assert (picker("a", range(3), lambda k: False), picker("b", range(3), None)) == (None, 2)


def test_vast_options_are_sampled_in_constant_memory_and_never_exhausted():
    picks = AllPicks()
    tracemalloc.start()
    played = [(picks("k", range(10**12), None), picks.advance()) for _ in range(300)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6
    assert all(more for _, more in played)
    assert {0, 10**12 - 1} < {k for k, _ in played}


def test_a_vast_pick_is_replayed_and_its_pass_is_no_proof():
    @claim(n=integers(1, 2))
    def bounded(n, bound=10**29):
        return le(pick("k", range(10**30)), bound)

    assert replay(check(bounded).witness, bounded).verdict == "refuted"
    passed = check(bounded.variant(bound=10**30), instances=300)
    assert (passed.verdict, passed.enumerated) == ("tested", ())


def test_options_that_cannot_be_sampled_are_refused():
    rare = claim(lambda: pick("k", range(10**12), lambda k: k == 123_456_789_012) is None)
    endless = claim(lambda: pick("k", itertools.count()) >= 0)
    assert "give a range of the admissible ones" in check(rare).error.message
    assert "options to list" in check(endless).error.message
