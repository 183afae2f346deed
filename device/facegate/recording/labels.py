"""label.json: what a recording shows, and whom."""

import difflib
import re
import unicodedata
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from facegate.files import read_json
from facegate_models.errors import invalid

BONA_FIDE = "bona_fide"
NOT_SPECIES = {"live", "real", "genuine", "0", "1", "true", "false"}
LABEL_FILE = "label.json"


def _folded(text: str) -> str:
    """Unicode's compatibility caseless form, without invisible characters such as a soft hyphen."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    visible = (letter for letter in folded if letter.isspace() or unicodedata.category(letter) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", "".join(visible))


def person_id(name: str) -> str:
    """The same for names that differ only in spaces, letter case or Unicode form, so that no split parts them."""
    return unicodedata.normalize("NFC", "".join(_folded(name).split()))


class Label(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    format: Literal[1] = 1
    kind: str = Field(min_length=1)
    """`bona_fide`, or the name of an attack species."""
    person: str = Field(min_length=1)
    """Who is shown, as a `person_id`. Training and test sets never share one."""
    group: str | None = None
    """Any grouping that errors are to be reported by, such as skin tone."""
    simulated: bool = False
    traits: tuple[str, ...] = ()
    """What else errors are to be reported by, such as `beard` or `seated`."""

    @field_validator("kind")
    @classmethod
    def _spelt_one_way(cls, kind: str) -> str:
        """Every other kind than bona_fide is an attack, so a loose spelling of it must not become one."""
        kind = re.sub(r"[\s_-]+", "_", _folded(kind))
        if kind in (BONA_FIDE, "bonafide"):
            return BONA_FIDE
        if kind in NOT_SPECIES or BONA_FIDE in kind or difflib.get_close_matches(kind, [BONA_FIDE], cutoff=0.7):
            raise ValueError(f"{kind!r} would count as an attack species; a living person is {BONA_FIDE}")
        return kind

    @field_validator("person")
    @classmethod
    def _named_one_way(cls, name: str) -> str:
        if not (person := person_id(name)):
            raise ValueError("has no visible character")
        return person

    @field_validator("group")
    @classmethod
    def _spaced_one_way(cls, group: str | None) -> str | None:
        """It keeps its letter case, since reports show it."""
        return " ".join(unicodedata.normalize("NFKC", group or "").split()) or None

    @property
    def is_attack(self) -> bool:
        return self.kind != BONA_FIDE


def write_label(folder: Path, label: Label) -> None:
    (folder / LABEL_FILE).write_text(label.model_dump_json(indent=1), encoding="utf-8")


def read_label(folder: Path) -> Label:
    path = folder / LABEL_FILE
    try:
        return Label.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error


def is_simulated(recording: Path) -> bool:
    """By its own label, which a copy or a list must not lose."""
    return (recording / LABEL_FILE).is_file() and read_label(recording).simulated
