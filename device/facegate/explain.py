"""One picture that explains a decision. It shows a face, so it is only ever written on request."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from facegate.decision import Verdict
from facegate_models.arrays import Array
from facegate_models.cues.reflectance import MaskSpec
from facegate_models.evidence import Evidence
from facegate_models.top import Plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHANNEL_NAMES = {"hsv": ["H", "S", "V"], "rgb": ["R", "G", "B"], "ycbcr": ["Y", "Cb", "Cr"]}


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    spec: MaskSpec
    portrait: Array | None
    reflectance: Array | None
    maps: dict[Plane, Array]
    z_mm: Array | None

    @classmethod
    def of(cls, verdict: Verdict, evidence: Evidence, spec: MaskSpec) -> "Explanation":
        crop, face = evidence.crop(), evidence.fusion.result()
        reflectance = None if crop is None else spec.reflectance(crop)
        z_mm = None if face is None else face.z_mm
        return cls(verdict, spec, evidence.portrait(), reflectance, evidence.reflectance.maps(), z_mm)


def write_picture(explanation: Explanation, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 6), dpi=90, layout="constrained")
    top, bottom = figure.subfigures(2, 1, height_ratios=[3, 2], squeeze=False).ravel()
    *panels, scores = top.subplots(1, 4)
    pictures = {"Face": explanation.portrait, "Reflectance": explanation.reflectance, "Fused 3D face": explanation.z_mm}
    for axes, (title, picture) in zip(panels, pictures.items(), strict=True):
        axes.set_title(title)
        axes.set_axis_off()
        if picture is not None:
            axes.imshow(picture, cmap="turbo_r")
    planes = bottom.subplots(1, len(explanation.maps), squeeze=False)[0]
    for axes, (plane, rows) in zip(planes, explanation.maps.items(), strict=True):
        axes.imshow(rows**0.4, cmap="magma", aspect="auto")
        axes.set_xticks([128, 384, 640], CHANNEL_NAMES[explanation.spec.color_space])
        axes.set(title=f"TOP histograms, {plane.upper()} plane", yticks=[])
    _draw_scores(scores, explanation.verdict)
    reasons = ", ".join(explanation.verdict.reasons)
    figure.suptitle(explanation.verdict.outcome + (f": {reasons}" if reasons else ""), fontsize=16, weight="bold")
    figure.savefig(path, format="png")


def _draw_scores(axes: "Axes", verdict: Verdict) -> None:
    scores = {"PAD": verdict.pad.score, **dict(verdict.pad.cues), "morph (live)": verdict.morph.live}
    colors = ["#c0392b" if (score or 0) > verdict.pad.threshold else "#2e8b57" for score in scores.values()]
    bars = axes.barh(list(scores), [score or 0 for score in scores.values()], color=colors)
    axes.bar_label(bars, ["none" if score is None else f"{score:.2f}" for score in scores.values()], padding=3)
    axes.axvline(verdict.pad.threshold, color="black", linestyle=":")
    axes.invert_yaxis()
    axes.set(title="Scores (1 is an attack)", xlim=(0, 1.2), xticks=[0, 0.5, 1])
    axes.spines[["top", "right"]].set_visible(False)
