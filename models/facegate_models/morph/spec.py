"""The morph section of a bundle's manifest."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

TEXTURE, SHAPE, DIFFERENTIAL = "morph_texture", "morph_shape", "morph_differential"
"""The names of the bundle's networks. Each gives logits that are 0 at the threshold."""

ShapeInput = Literal["points", "views"]


class MorphSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    uses_color: bool = True
    """Whether the texture network scores faces that have colour. If not, the shape network scores all."""
    shape_input: ShapeInput = "points"
    """What the shape network takes: a cloud, or SimpleView's six depth pictures of it."""
