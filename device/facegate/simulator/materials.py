"""What skin and masks are made of. A mask keeps the mean colour of the face it copies."""

from dataclasses import dataclass

import numpy as np

from facegate.simulator import skin
from facegate_models.arrays import Array


@dataclass(frozen=True)
class Material:
    """Each field is the range that one specimen is drawn from."""

    gloss: tuple[float, float]
    shininess: tuple[float, float]
    scatter: tuple[float, float]
    """Light that travels under the surface and comes out red in the shadows."""
    smoothing_mm: tuple[float, float] = (0.0, 0.0)
    """Detail that the making loses."""
    mottling: tuple[float, float] = (1.0, 1.0)
    """How much of the skin's uneven colour is copied."""

    def finish(self, rng: np.random.Generator) -> Array:
        """Gloss, shininess and scatter."""
        return np.array([rng.uniform(*span) for span in (self.gloss, self.shininess, self.scatter)], np.float32)

    def copy_of(self, albedo: Array, rng: np.random.Generator) -> Array:
        """The face's albedo as this material reproduces it. Eyes, brows and lips are painted on and stay."""
        tone = np.median(albedo[skin.spot(38, 35, 12, 12) > 0.5], axis=0)
        albedo = skin.blur(albedo, rng.uniform(*self.smoothing_mm))
        unlike_skin = np.linalg.norm(np.log((albedo + 1e-3) / (tone + 1e-3)), axis=2)
        plain = (1 - rng.uniform(*self.mottling)) * np.clip(2 - unlike_skin / 0.4, 0, 1)
        return skin.mix(albedo, tone, plain)


SKIN = Material(gloss=(0.01, 0.09), shininess=(8, 30), scatter=(0.5, 1.0))
PAPER = Material(gloss=(0.0, 0.1), shininess=(20, 200), scatter=(0, 0), smoothing_mm=(0.3, 0.7), mottling=(0.7, 1))
MASK_MATERIALS = {
    "resin": Material((0.0, 0.06), (5, 25), (0.0, 0.2), smoothing_mm=(0.7, 1.6), mottling=(0.4, 0.9)),
    "plastic": Material((0.08, 0.3), (30, 120), (0.0, 0.2), smoothing_mm=(0.3, 0.8), mottling=(0.0, 0.2)),
    "latex": Material((0.04, 0.2), (15, 70), (0.0, 0.3), smoothing_mm=(0.4, 1.2), mottling=(0.0, 0.4)),
    "silicone": Material((0.02, 0.15), (12, 60), (0.2, 0.7), smoothing_mm=(0.4, 1.0), mottling=(0.2, 0.7)),
    "gelatine": Material((0.05, 0.2), (20, 50), (0.7, 1.3), smoothing_mm=(0.8, 1.5), mottling=(0.1, 0.5)),
}
