import pytest
from click.testing import CliRunner

from facegate.cli import main
from facegate.scans.canonical import canonical_face
from facegate.scans.ply import write_ply
from facegate_models.bundle import Bundle
from facegate_models.face.networks import face_networks
from facegate_models.morph.scorer import MorphScorer
from morph.scan_files import cloud


@pytest.fixture(scope="session")
def bundle():
    return Bundle.load()


@pytest.fixture(scope="session")
def scorer(bundle):
    return MorphScorer(bundle)


@pytest.fixture(scope="session")
def networks(bundle):
    return face_networks(bundle.engine)


@pytest.fixture(scope="session")
def face_of(networks):
    return lambda scan: canonical_face(scan, "scan", networks)


@pytest.fixture(scope="session")
def faces(face_of):
    return [face_of(cloud(seed)) for seed in range(3)]


@pytest.fixture(scope="session")
def facegate():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def people(tmp_path_factory):
    """Three people with two scans each, in FaceScape's layout."""
    folder = tmp_path_factory.mktemp("people") / "scans d'été"
    for seed in range(3):
        (own := folder / str(seed + 1) / "models_reg").mkdir(parents=True)
        for name, points in (("10_dimpler", 40_000), ("1_neutral", 60_000)):
            (own / f"{name}.ply").write_bytes(write_ply(cloud(seed, points)))
        (own / "._1_neutral.ply").write_bytes(b"desktop litter")
    return folder
