"""One module per row. To add a row, add a module that defines

- ``ORDER``, its place in the table, and
- ``measure(repeats)``, which yields `Measurement`s and uses `repeats` times the default instances.
"""
