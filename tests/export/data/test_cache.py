import os

import pytest

from facegate.recording import Label
from facegate_export.data.cache import cached_map, keyed
from facegate_export.data.datasets import Recorded, Simulated, sample_keys


def test_only_its_owner_can_open_a_cache(tmp_path):
    keyed(tmp_path / "run/first", "faces")
    cached_map(bytes, [1], ["key"], tmp_path / "run/second", "faces")
    assert [folder.stat().st_mode & 0o777 for folder in (tmp_path / "run").iterdir()] == [0o700, 0o700]


def swap(folder):
    (folder / "a").rename(folder / "c")
    (folder / "b").rename(folder / "a")
    (folder / "c").rename(folder / "b")


CHANGES = {
    "content": lambda folder: (folder / "a").write_text("x"),
    "name": lambda folder: (folder / "b").rename(folder / "c"),
    "swapped": swap,
    "removed": lambda folder: (folder / "b").unlink(),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_keys_follow_the_files_behind_a_link_whatever_their_dates(tmp_path, change):
    store, folder = tmp_path / "store", tmp_path / "recording"
    store.mkdir()
    folder.mkdir()
    (folder / "color").symlink_to(store)

    def keys():
        for path in (store, *store.iterdir()):
            os.utime(path, ns=(0, 0))
        return sample_keys([Recorded(folder, Label(kind="latex", person="p")), Simulated("latex", 2, 9, photos=store)])

    for name in "ab":
        (store / name).write_text(name)
    before = keys()
    assert keys() == before
    change(store)
    assert not set(keys()) & set(before)


def test_a_key_follows_a_label_that_only_a_list_gives(tmp_path):
    labels = [Label(kind="latex", person="p"), Label(kind="latex", person="q"), Label(kind="resin", person="p")]
    assert len(set(sample_keys([Recorded(tmp_path, label) for label in labels]))) == 3
