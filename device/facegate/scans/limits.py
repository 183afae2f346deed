"""How large a scan may be. Each limit is above the finest face scans in use, of about 2,000,000 points."""

MAX_BYTES = 512 * 2**20
MAX_POINTS = 5_000_000
MAX_TRIANGLES = 2 * MAX_POINTS
MAX_TEXTURE_PX = 8192
MIN_POINTS = 500


def check_size(points: int, triangles: int = 0) -> None:
    for count, limit, name in ((points, MAX_POINTS, "points"), (triangles, MAX_TRIANGLES, "faces")):
        if count > limit:
            raise ValueError(f"{count:,} {name} are over the limit of {limit:,}; thin the scan")
