"""Checks of the computer itself: its USB devices, its clock and its disk."""

import ctypes
import grp
import os
import pwd
import shutil
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from facegate.site.profile import Check
from facegate_calibration.steps import check

SERVICE_USER = "facegate"
UNIT_GROUPS = ("video", "plugdev")  # which facegate.service adds to the user's own
REALSENSE_VENDOR, KINECT_CAMERAS = "8086", {("045e", "02ae"), ("045e", "02bf")}
USB_2_MBIT, USB_3_MBIT = 480, 5000
TIME_ERROR = 5  # adjtimex(2): nothing keeps the clock synchronised
TIMEX_BYTES = 512  # more than struct timex; all zero, so the call only reads
MIN_FREE_BYTES = 1 << 30  # a month's outbox with the broker away


@dataclass(frozen=True)
class UsbCamera:
    name: str
    mbit: float
    wanted_mbit: float
    nodes: tuple[Path, ...]


def usb_cameras(root: Path = Path("/")) -> list[UsbCamera]:
    cameras = []
    for device in sorted((root / "sys/bus/usb/devices").glob("*")):
        try:
            vendor, product, name, speed, bus, number = (
                (device / entry).read_text(errors="replace").strip()
                for entry in ("idVendor", "idProduct", "product", "speed", "busnum", "devnum")
            )
        except OSError:  # an interface, a device with no name, or one that has just been unplugged
            continue
        realsense = vendor == REALSENSE_VENDOR and "realsense" in name.lower()
        if realsense or (vendor, product) in KINECT_CAMERAS:
            videos = [root / "dev" / video.name for video in sorted(device.glob("*/video4linux/*"))]
            nodes = (root / f"dev/bus/usb/{int(bus):03}/{int(number):03}", *videos)
            mbit = float(speed) if speed[:1].isdigit() else 0
            cameras.append(UsbCamera(name, mbit, USB_3_MBIT if realsense else USB_2_MBIT, nodes))
    return cameras


def service_user() -> pwd.struct_passwd | None:
    try:
        return pwd.getpwnam(SERVICE_USER)
    except KeyError:
        return None


def may_use(path: Path, user: pwd.struct_passwd | None) -> bool:
    """Whether the service's user, or where there is none this process, can read and write it."""
    if user is None or not path.exists():
        return os.access(path, os.R_OK | os.W_OK)
    status = path.stat()
    groups = os.getgrouplist(user.pw_name, user.pw_gid) + [g.gr_gid for g in grp.getgrall() if g.gr_name in UNIT_GROUPS]
    shift = 6 if status.st_uid == user.pw_uid else 3 if status.st_gid in groups else 0
    wanted = stat.S_IROTH | stat.S_IWOTH
    return status.st_mode >> shift & wanted == wanted


def check_usb(cameras: list[UsbCamera], user: pwd.struct_passwd | None) -> list[Check]:
    if not cameras:
        return [check(name, None, "no RealSense or Kinect is on USB") for name in ("permissions", "USB speed")]
    checks, who = [], f"user {user.pw_name}" if user else "this user"
    for camera in cameras:
        closed = [str(node) for node in camera.nodes if not may_use(node, user)]
        checks += [
            check(
                "permissions",
                not closed,
                f"{who} cannot open {', '.join(closed)}" if closed else f"{who} can open the {camera.name}",
                "install 60-facegate.rules and plug the camera in again; by hand, join the groups video and plugdev",
            ),
            check(
                "USB speed",
                camera.mbit >= camera.wanted_mbit,
                f"the {camera.name} has {camera.mbit:g} Mbit/s, and is made for {camera.wanted_mbit:g}",
                "use the camera's own cable in a USB 3 port with no hub, and push the plug home quickly",
            ),
        ]
    return checks


def clock_is_synchronised() -> bool:
    return ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(TIMEX_BYTES)) not in (TIME_ERROR, -1)


def check_clock(synchronised: bool, broker_is_local: bool) -> Check:
    now = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())
    remedy = "run `timedatectl set-ntp true` with the site's time server; a result expires in 2 s by the door's clock"
    if synchronised:
        return check("clock", True, f"{now}, synchronised")
    return check("clock", None if broker_is_local else False, f"{now}, not synchronised", remedy)


def check_disk(state_dir: Path) -> Check:
    folder = next(path for path in (state_dir, *state_dir.absolute().parents) if os.path.exists(path))  # noqa: PTH110  (pathlib's raises where it may not look)
    if not folder.is_dir() or not may_use(folder, None):
        return check("disk", False, f"{state_dir} cannot be written", "run this with sudo, or name another state_dir")
    free = shutil.disk_usage(folder).free
    finding = f"{free / (1 << 30):.1f} GiB free for {state_dir}, at least {MIN_FREE_BYTES >> 30}"
    return check("disk", free >= MIN_FREE_BYTES, finding, "free some space, or lower storage.history_days")
