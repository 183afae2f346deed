"""JSON Schemas and an AsyncAPI document, made from the message types.

`python -m facegate.messaging.schemas docs/api` rewrites the published copies.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from facegate.decision.policy import CUES
from facegate.decision.verdict import Fault, Reason
from facegate.messaging.messages import COMMAND, TOPICS, Status, Topic
from facegate_models.face.passport import Unfit
from facegate_models.face.quality import Flaw


class EveryField(GenerateJsonSchema):
    """facegate sends each field, also one that has a default, unless the field says when it is left out."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        always_sent = self.mode == "serialization" and not field.get("serialization_exclude_if")
        return always_sent or super().field_is_required(field, total)


def schema(topic: Topic) -> dict[str, Any]:
    body = TypeAdapter(topic.message).json_schema(
        mode="validation" if topic is COMMAND else "serialization", schema_generator=EveryField
    )
    body.pop("discriminator", None)  # OpenAPI's keyword, which AsyncAPI reads another way
    if "reasons" in body.get("properties", {}):
        of_cues = [reason for cue in CUES for reason in (*cue.alarms, *cue.lacks)]
        body["properties"]["reasons"]["items"]["enum"] = [*of_cues, *Flaw, *Unfit, *Reason, *Fault]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **body}


def asyncapi() -> dict[str, Any]:
    channels, operations = {}, {}
    for topic in TOPICS:
        content_type = "text/plain" if topic.message is Status else "application/json"
        channels[topic.name] = {
            "address": topic.of("{device}"),
            "description": topic.summary,
            "parameters": {"device": {"description": "The gate's device_id."}},
            "messages": {topic.name: {"contentType": content_type, "payload": {"$ref": f"./{topic.name}.json"}}},
        }
        operations[topic.name] = {
            "action": "receive" if topic is COMMAND else "send",
            "channel": {"$ref": f"#/channels/{topic.name}"},
            "bindings": {"mqtt": {"qos": topic.qos, "retain": topic.retain}},
        }
    info = {"title": "facegate", "version": version("facegate")}
    return {"asyncapi": "3.0.0", "info": info, "channels": channels, "operations": operations}


def documents() -> dict[str, str]:
    """File names and their text."""
    contents = {topic.name: schema(topic) for topic in TOPICS} | {"asyncapi": asyncapi()}
    return {f"{name}.json": json.dumps(content, indent=2) + "\n" for name, content in contents.items()}


if __name__ == "__main__":
    for name, text in documents().items():
        Path(sys.argv[1], name).write_text(text)
