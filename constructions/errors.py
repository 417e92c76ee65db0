"""The errors raised on purpose. Each message names the cause and, where there is one, the fix."""


class SmoothcheckError(Exception):
    """The base of every error below."""


class InputError(SmoothcheckError, ValueError):
    """A value is not what the definition asks for."""


class SpaceMismatchError(InputError):
    """Objects on two different spaces were combined."""


class FloatError(SmoothcheckError, TypeError):
    """A float reached a computation that must be exact."""


class TooLargeError(SmoothcheckError):
    """An exact computation would exceed a stated limit, so it was not started."""


class UndecidedError(SmoothcheckError):
    """A comparison or a quantity could not be settled within the limits."""
