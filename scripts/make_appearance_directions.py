"""Rebuilds the appearance cue's directions from their prompts: python scripts/make_appearance_directions.py

Needs the [lab] extra and `pip install transformers sentencepiece`. It runs SigLIP's text tower, which no gate has.
"""

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from facegate_export.fetching.siglip import REPOSITORY, REVISION
from facegate_models.face.siglip import DIRECTIONS_FILE

TOKENS = 64  # the text tower was trained on texts padded to this length, and reads the last one
WORN = ["a realistic silicone mask", "a latex mask", "a 3D printed resin face mask", "a paper mask of a face"]
ARTEFACT_PROMPTS = [
    *(f"a person wearing {mask}" for mask in WORN),
    "a hyper-realistic human face mask",
    "a mannequin head",
    "a wax figure",
    "a doll's face",
    "a plastic dummy head",
    "a fake rubber face",
]
LIVE_PROMPTS = [
    "a photo of a real person",
    "a selfie",
    "a portrait of a man",
    "a portrait of a woman",
    "a close-up of a human face",
    "a webcam picture of a person",
    "a passport photo",
    "a person wearing glasses",
    "a living person's face with natural skin",
    "a person looking at the camera",
]
COVERING_PROMPTS = [
    [
        "a person wearing a surgical mask",
        "a person wearing a cloth face covering",
        "a person wearing an FFP2 respirator",
        "a person with a scarf over the mouth and nose",
    ],
    ["a person wearing sunglasses", "a person wearing dark glasses"],
]


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION)
    tower = SiglipTextModel.from_pretrained(REPOSITORY, revision=REVISION, use_kernels=False).eval()

    def mean_embedding(prompts: list[str]) -> torch.Tensor:
        tokens = tokenizer(prompts, padding="max_length", max_length=TOKENS, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            return torch.nn.functional.normalize(tower(input_ids=tokens).pooler_output).mean(dim=0)

    artefact = mean_embedding(ARTEFACT_PROMPTS)
    coverings = torch.stack([mean_embedding(prompts) - artefact for prompts in COVERING_PROMPTS])
    np.savez(DIRECTIONS_FILE, artificial=(artefact - mean_embedding(LIVE_PROMPTS)).numpy(), coverings=coverings.numpy())


if __name__ == "__main__":
    main()
