"""The array type of every signature. Docstrings give shapes and units."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
