"""The file of users who can sign in: on each line a name, a colon and the scrypt hash of a password."""

import re
from pathlib import Path

from werkzeug.security import generate_password_hash

from facegate.files import read_text, write_atomically
from facegate_models.errors import InputError

NAME = r"[\w.@-]{1,64}"
LINE = re.compile(rf"({NAME}):(scrypt:\d+:\d+:\d+\$\w+\$[0-9a-f]+)")
MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 12, 256
ADVICE = "add a user with `facegate dashboard --set-password USER`"


def read_users(path: Path) -> dict[str, str]:
    """Each user's hash. Raises InputError."""
    users = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if found := LINE.fullmatch(line):
            users[found[1]] = found[2]
        elif line:
            raise InputError(f"{path}: line {number} is not a name and a hashed password; delete it, and {ADVICE}")
    return users


def write_user(path: Path, name: str, password: str) -> None:
    if not re.fullmatch(NAME, name):
        raise InputError("a user's name must be 1 to 64 letters, digits, dots, hyphens, underscores or @")
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(f"a password must have {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters")
    users = (read_users(path) if path.exists() else {}) | {name: generate_password_hash(password, "scrypt")}
    write_atomically(path, "".join(f"{user}:{hashed}\n" for user, hashed in users.items()).encode(), mode=0o600)
