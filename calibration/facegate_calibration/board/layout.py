"""The calibration board: how it is described on the command line, and how it is printed."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facegate.simulator.sheet import Sheet
from facegate_models.errors import InputError

MAX_SQUARES = 60  # a side
DICTIONARIES: dict[str, int] = {
    name.removeprefix("DICT_").upper(): getattr(cv2.aruco, name) for name in dir(cv2.aruco) if name.startswith("DICT_")
}
PX_A_MM = 12
A4_MM = (297, 210)
MARGIN_MM = 15
SIMULATED_SQUARE_PX = 60


@dataclass(frozen=True)
class Board:
    """Counted in squares. A plain chess board has no dictionary and no marker size."""

    columns: int
    rows: int
    square_mm: float
    marker_mm: float = 0.0
    dictionary: str | None = None

    def __str__(self) -> str:
        kind = f"ChArUco board ({self.dictionary})" if self.dictionary else "chess board"
        return f"{self.columns}x{self.rows} {kind}"

    def markers(self) -> cv2.aruco.Dictionary:
        return cv2.aruco.getPredefinedDictionary(DICTIONARIES[self.dictionary or ""])

    def charuco(self) -> cv2.aruco.CharucoBoard:
        """In units of one square."""
        return cv2.aruco.CharucoBoard((self.columns, self.rows), 1, self.marker_mm / self.square_mm, self.markers())

    def sheet(self, old_pattern: bool = False) -> Sheet:
        """For the simulator, with a white margin of one square."""
        side_px = SIMULATED_SQUARE_PX
        if self.dictionary:
            charuco = self.charuco()
            charuco.setLegacyPattern(old_pattern)
            inner = charuco.generateImage((self.columns * side_px, self.rows * side_px))
        else:
            squares = np.indices((self.rows, self.columns)).sum(axis=0) % 2
            inner = np.kron(squares, np.full((side_px, side_px), 255)).astype(np.uint8)
        return Sheet(np.pad(inner, side_px, constant_values=255), 1000 * side_px / self.square_mm)


OWN_BOARD = Board(10, 7, 25.0, 17.0, "4X4_50")  # fits A4 and US Letter


def describe_board(size: str | None, square_mm: float | None, marker_mm: float | None, dictionary: str | None) -> Board:
    """The board that the options describe. With no size, it is our own, which a printer may have scaled."""
    if size is None:
        square_mm = OWN_BOARD.square_mm if square_mm is None else square_mm
        marker_mm = marker_mm or OWN_BOARD.marker_mm * square_mm / OWN_BOARD.square_mm
        size, dictionary = f"{OWN_BOARD.columns}x{OWN_BOARD.rows}", dictionary or OWN_BOARD.dictionary
    counts = re.fullmatch(r"\s*([0-9]{1,4})\s*[xX\N{MULTIPLICATION SIGN}]\s*([0-9]{1,4})\s*", size)
    if not counts or not all(3 <= int(count) <= MAX_SQUARES for count in counts.groups()):
        raise InputError(f"--board {size!r}: give the squares across and down, 3 to {MAX_SQUARES} each, as in 10x8")
    if square_mm is None or not 1 <= square_mm <= 1000:
        raise InputError("--square-mm: give the side of one square in millimetres, from 1 to 1000")
    board = Board(int(counts[1]), int(counts[2]), square_mm)
    if marker_mm is None and dictionary is None:
        return board
    if marker_mm is None or dictionary is None:
        raise InputError("a ChArUco board needs both --marker-mm and --dictionary, and a chess board neither")
    if not 0.1 * square_mm <= marker_mm < square_mm:
        raise InputError(f"--marker-mm {marker_mm:g}: a marker is smaller than its square, and over a tenth of it")
    name = dictionary.strip().upper().removeprefix("DICT_")
    if name not in DICTIONARIES:
        raise InputError(f"--dictionary {dictionary!r}: not one of {', '.join(DICTIONARIES)}")
    board = replace(board, marker_mm=marker_mm, dictionary=name)
    if len(board.markers().bytesList) < board.columns * board.rows // 2:
        raise InputError(f"--dictionary {name}: has too few markers for a board of {board.columns}x{board.rows}")
    return board


def print_board(path: Path) -> None:
    """Writes our own board on an A4 page, at its true size."""
    if path.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"{path}: name a .pdf or .png file")
    board = OWN_BOARD
    width, height = (round(squares * board.square_mm * PX_A_MM) for squares in (board.columns, board.rows))
    page = Image.new("L", (A4_MM[0] * PX_A_MM, A4_MM[1] * PX_A_MM), "white")
    left, top = (page.width - width) // 2, MARGIN_MM * PX_A_MM
    page.paste(Image.fromarray(board.charuco().generateImage((width, height))), (left, top))
    caption = (
        f"facegate {board}. Print at 100% and glue to something flat. The board must be "
        f"{board.columns * board.square_mm:g} mm wide; if it is not, pass a tenth of its width as --square-mm."
    )
    ImageDraw.Draw(page).text((left, top + height + 7 * PX_A_MM), caption, "black", ImageFont.load_default(3 * PX_A_MM))
    page.convert("1", dither=Image.Dither.NONE).save(path, dpi=(PX_A_MM * 25.4,) * 2)
