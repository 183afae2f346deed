"""The plain words for each code in a message, and what to do about it. codes.toml is the table."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Code:
    words: str
    advice: str = ""
    urgent: bool = False


TABLE = {
    section: {code: Code(**entry) for code, entry in entries.items()}
    for section, entries in tomllib.loads(files(__package__).joinpath("codes.toml").read_text("utf-8")).items()
}


def look_up(section: str, code: str) -> Code:
    """A code that is newer than the table is shown as it is."""
    return TABLE[section].get(code) or Code(code)


def alert(kind: str) -> Code:
    """A fault has the same kind in an alert and in health."""
    return look_up("alerts", kind)
