"""How far apart a reference and a live face are, and the limits on that. Embeddings and shapes each have one."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from facegate_models.frame import Array


class Metric(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    set_on: str
    morph_limit: float = Field(gt=0)
    """Few people are further than this from their own reference."""
    stranger_limit: float = Field(gt=0)
    """Beyond it, a stranger is likelier than a morph."""
    slope: float = Field(gt=0)
    """The log odds of a morph grow by this for each unit of distance."""
    axes: list[list[float]] = Field(min_length=1)
    """The directions in which people differ most, for how much captures of one person do."""

    @model_validator(mode="after")
    def _measures_something(self) -> Self:
        if not self.matrix.any():
            raise ValueError("its axes are all zero")
        return self

    @cached_property
    def matrix(self) -> Array:
        return np.array(self.axes)

    def distance(self, difference: Array) -> float:
        return float(np.linalg.norm(self.matrix @ difference))

    def logit(self, distance: float) -> float:
        """0 at the morph limit."""
        return self.slope * (distance - self.morph_limit)
