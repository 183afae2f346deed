import os
from pathlib import Path

from facegate.files import atomically


def test_every_file_of_a_folder_is_on_disk_before_the_folder_has_its_name(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(Path(f"/proc/self/fd/{descriptor}").readlink()))
    with atomically(tmp_path / "recording") as draft:
        (draft / "color").mkdir(parents=True)
        (draft / "color/0.png").touch()
    assert {draft, draft / "color", draft / "color/0.png"} <= set(synced)
