"""The one error that users are shown without a traceback."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(Exception):
    """Bad input or usage. The message is one line that names the file and the cause; the command exits with 2."""


def invalid(where: Path | str, error: "ValidationError") -> InputError:
    """Names each key of a file that failed validation. Values are left out, since they may be secrets."""
    faults = (": ".join(filter(None, [".".join(map(str, e["loc"])), e["msg"]])) for e in error.errors()[:5])
    return InputError(f"{where}: {'; '.join(faults)}")
