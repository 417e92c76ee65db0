"""Running a claim on a space of unknown size, and on unknown lengths.

One generic point stands for all points only if nothing can count the visits to it. So the body is
walked from its source, in a part of Python that has no side effects, and the rest is refused.
"""
