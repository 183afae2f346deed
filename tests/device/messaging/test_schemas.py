import json

from facegate.messaging.schemas import documents
from rigs.brokers import ROOT


def test_the_published_schemas_are_those_of_the_code():
    published = {path.name: path.read_text() for path in (ROOT / "docs/api").iterdir()}
    assert published == documents(), "run: python -m facegate.messaging.schemas docs/api"


def test_each_channel_points_to_a_published_schema():
    for name, channel in json.loads(documents()["asyncapi.json"])["channels"].items():
        assert (ROOT / "docs/api" / channel["messages"][name]["payload"]["$ref"]).is_file()
