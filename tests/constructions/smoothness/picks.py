"""A strategy for picks that choose at random among the admissible options."""

import random

from hypothesis import strategies as st


def seeded_pick(seed):
    generator = random.Random(seed)

    def pick(name, options, admissible=None):
        allowed = [option for option in options if admissible is None or admissible(option)]
        return generator.choice(allowed) if allowed else None

    return pick


random_picks = st.integers(0, 10**6).map(seeded_pick)
