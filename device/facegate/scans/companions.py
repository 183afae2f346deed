"""The material, texture and buffer files that a scan names."""

import re
import unicodedata
from pathlib import Path, PureWindowsPath

from facegate.scans.scan import MAX_BYTES

MAX_COMPANIONS = 256
FOREIGN_LETTERS = re.compile(r"(?:[^\0-\x7f][@-~]?)+")  # in East Asian code pages, a second byte may look like ASCII


class Companions:
    """Only the scan's own folder, and those below, are looked in. Without a folder, no file is opened."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder.resolve()
        self._files = self._bytes = 0

    def find(self, name: str) -> Path | None:
        """Exporters write the paths of their own machine, in its own letter case and code page."""
        parts = PureWindowsPath(name.strip().strip('"')).parts
        if self._folder is None or not parts:
            return None
        for route in (parts, parts[-2:], parts[-1:]):
            path: Path | None = self._folder
            for part in route:
                path = _entry(path, part) if path and path.is_dir() else None
            if path and path.is_file():
                return path
        return None

    def read(self, name: str, role: str) -> bytes:
        """Raises ValueError, with the file's role and name, if it is not there."""
        try:
            if (path := self.find(name)) is not None:
                self._files, self._bytes = self._files + 1, self._bytes + path.stat().st_size
                if self._files > MAX_COMPANIONS or self._bytes > MAX_BYTES:
                    limit = f"{MAX_COMPANIONS} files or {MAX_BYTES // 2**20} MiB"
                    raise ValueError(f"the files that it names are over the limit of {limit}")
                return path.read_bytes()
        except OSError as error:
            raise ValueError(f"its {role} {name[-200:]!r} cannot be opened: {error.strerror}") from error
        remedy = "put it in the scan's folder" if self._folder else "send one whole file, such as GLB or a coloured PLY"
        raise ValueError(f"its {role} {name[-200:]!r} is missing; {remedy}")


def _entry(folder: Path, name: str) -> Path | None:
    """The entry of that name, or else the only one that the name can stand for."""
    entries = {entry.name: entry for entry in folder.iterdir()}
    legible = "\N{REPLACEMENT CHARACTER}" not in name

    def spelling(text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        return (text if legible else FOREIGN_LETTERS.sub("?", text)).casefold()

    wanted = spelling(name)
    alike = [entry for own, entry in entries.items() if spelling(own) == wanted]
    return entries.get(name, alike[0] if len(alike) == 1 else None)
