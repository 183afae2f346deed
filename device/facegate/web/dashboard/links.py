"""What a page's address can ask for, and links between pages. Links are relative, so a proxy can add a prefix."""

import re
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlencode

import flask
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from werkzeug.datastructures import MultiDict
from werkzeug.wrappers import Response

from facegate.web.dashboard.heard import MAX_NAME_LENGTH
from facegate_models.errors import invalid

MAX_NOTE_LENGTH = 500
MAX_GATES_CHOSEN = 200  # keeps the address short enough for a proxy
LISTS = {"watch", "alert"}  # fields that can be repeated

Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Typed = Annotated[Text, AfterValidator(str.strip)]
Note = Annotated[str, Field(max_length=MAX_NOTE_LENGTH), AfterValidator(str.strip)]
Number = Annotated[int, Field(ge=0, lt=1 << 62)]
Moment = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=time.tzinfo or UTC))]
Fields = TypeVar("Fields", bound=BaseModel)


class Query(BaseModel):
    model_config = ConfigDict(frozen=True)

    source: Text = ""
    gate: Text = ""
    q: Typed = ""
    """A part of a gate's name."""
    page: int = Field(default=1, ge=1, le=1_000_000)
    state: Text = ""
    period: Literal["day", "week"] = "day"
    # Alerts
    show: Literal["open", "acknowledged", "all"] = "open"
    kind: Text = ""
    number: Number = 0
    # Decisions
    id: Text = ""
    transaction: Typed = ""
    outcome: Text = ""
    reason: Text = ""
    marked: Literal["", "yes", "no"] = ""
    since: Moment | None = None
    until: Moment | None = None
    before_ms: Number | None = None
    # Versions
    part: Text = ""
    value: str = ""
    # The officer's gates
    watch: list[Text] = Field(default=[], max_length=MAX_GATES_CHOSEN)
    every: bool = False
    """Watch every gate that `q` finds."""


def parse(model: type[Fields], sent: "MultiDict[str, str]") -> Fields:
    """An empty field is one that was not filled in. Answers 400 to what is out of bounds."""
    fields = {name: sent.getlist(name) if name in LISTS else value for name, value in sent.items() if value}
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        flask.abort(HTTPStatus.BAD_REQUEST, str(invalid("Not accepted", error)))


def address(page: str, /, **fields: Any) -> str:
    query = urlencode({name: value for name, value in fields.items() if value}, doseq=True)
    return f"{page or './'}{'?' * bool(query)}{query}"


def link(page: str, /, **fields: Any) -> str:
    """Another page, about the same source."""
    return address(page, **{"source": flask.g.get("source")} | fields)


def this_page(**changes: Any) -> str:
    """With any change, a list starts again from its first page unless the change says otherwise."""
    start = {"page": None, "before_ms": None} if changes else {}
    return address(flask.request.path.lstrip("/"), **flask.request.args.to_dict(flat=False) | start | changes)


def go_back() -> Response:
    """To the page that a form names, if it is one of ours that can be fetched."""
    back = flask.request.form.get("back", "")
    ours = re.fullmatch(r"(\./|[a-z]+(?:\.csv)?)(\?[!-~]*)?", back) and back not in ("mark", "acknowledge")
    return flask.redirect(back if ours else "./", HTTPStatus.SEE_OTHER)
