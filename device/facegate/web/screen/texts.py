"""The screen's words: a TOML file with a table for each language."""

import difflib
import re
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from facegate.decision.verdict import Direction, Guidance
from facegate.files import read_text
from facegate.web.screen.display import OUT_OF_SERVICE
from facegate_models.errors import InputError

SHIPPED_TEXTS = Path(__file__).with_name("static") / "texts.toml"
INSTRUCTIONS = (*map(str, Guidance), *(f"move_{way}" for way in get_args(Direction)), OUT_OF_SERVICE)
KEYS = ("name", *INSTRUCTIONS, "title", "outline", "progress", "languages")
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


@dataclass(frozen=True)
class Language:
    tag: str
    texts: dict[str, str]
    direction: str
    """`ltr` or `rtl`, as most of its letters run."""


def _language(path: Path, tag: str, table: object) -> Language:
    if not isinstance(table, dict):
        raise InputError(f"{path}: {tag!r} is outside any language; put it under a heading such as [en]")
    if not LANGUAGE_TAG.fullmatch(tag):
        raise InputError(f"{path}: {tag!r} is not a language tag; write one such as [en] or [pt-BR]")
    for key, text in table.items():
        if key not in KEYS:
            close = difflib.get_close_matches(key.lower(), KEYS, 1)
            advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(KEYS)}"
            raise InputError(f"{path}: [{tag}] has the unknown key {key!r}; {advice}")
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{path}: [{tag}] {key} must be some text in quotes")
    if missing := [key for key in KEYS if key not in table and key != Guidance.UNCOVER_BROW]:
        raise InputError(f"{path}: [{tag}] lacks {', '.join(missing)}; copy the shipped lines from {SHIPPED_TEXTS}")
    if Guidance.UNCOVER_BROW not in table:  # as in a file that was written before there was this prompt
        shipped = tomllib.loads(read_text(SHIPPED_TEXTS)).get(tag.split("-")[0].lower(), {})
        table[Guidance.UNCOVER_BROW.value] = shipped.get(Guidance.UNCOVER_BROW, table[Guidance.HOLD_STILL])
    letters = Counter(map(unicodedata.bidirectional, "".join(table.values())))
    return Language(tag, table, "rtl" if letters["R"] + letters["AL"] > letters["L"] else "ltr")


def read_languages(path: Path | None = None, default: str | None = None) -> list[Language]:
    """In the file's order, but with `default` first. Raises InputError."""
    path = path or SHIPPED_TEXTS
    try:
        tables = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{path}: not valid TOML: {error}; write key = "text", with straight quotes') from error
    if not (languages := [_language(path, tag, table) for tag, table in tables.items()]):
        raise InputError(f"{path}: holds no language; start from a copy of {SHIPPED_TEXTS}")
    wanted = (default or languages[0].tag).lower()
    if wanted not in map(str.lower, tables):
        raise InputError(f"{path}: has no language {default!r}; give --language one of {', '.join(tables)}")
    return sorted(languages, key=lambda language: language.tag.lower() != wanted)
