"""SigLIP's image tower (Zhai et al., 2023) as published: where its weights are, and what they compute."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from facegate_models.frame import Array

REPOSITORY = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
FILE = "model.safetensors"
ADDRESS = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE}"
SIZE_BYTES = 812_672_320
SHA256 = "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"

SIDE_PX, PATCH_PX, WIDTH, HEADS, LAYERS, EPSILON = 224, 16, 768, 12, 12, 1e-6  # the model's config.json
GRID, HEAD_WIDTH = SIDE_PX // PATCH_PX, WIDTH // HEADS

Weights = Mapping[str, Array]


def read_weights(path: Path) -> Weights:
    """The image tower's tensors, with each attention's projections joined as `in_proj`, as they are in its head."""
    prefix = "vision_model."
    with safe_open(path, "numpy") as file:
        names = [name for name in file.offset_keys() if name.startswith(prefix)]
        weights = {name.removeprefix(prefix): file.get_tensor(name) for name in names}
    for kind in ("weight", "bias"):
        for layer in range(LAYERS):
            at = f"encoder.layers.{layer}.self_attn"
            weights[f"{at}.in_proj.{kind}"] = np.concatenate([weights.pop(f"{at}.{x}_proj.{kind}") for x in "qkv"])
        weights[f"head.attention.in_proj.{kind}"] = weights.pop(f"head.attention.in_proj_{kind}")
    return weights


def float_embedding(weights: Weights, picture: Array) -> Array:
    """The published network in plain numpy, which the graph is held to."""

    def linear(name: str, x: Array) -> Array:
        y: Array = x @ weights[f"{name}.weight"].reshape(-1, x.shape[1]).T + weights[f"{name}.bias"]
        return y

    def norm(name: str, x: Array) -> Array:
        standard = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + EPSILON)
        y: Array = standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]
        return y

    def attention(name: str, x: Array, query: Array | None = None) -> Array:
        q, k, v = linear(f"{name}.in_proj", x).reshape(len(x), 3, HEADS, -1).transpose(1, 2, 0, 3)
        logits = (q if query is None else query) @ k.transpose(0, 2, 1) / HEAD_WIDTH**0.5
        shares = np.exp(logits - logits.max(axis=2, keepdims=True))
        mixed = shares @ v / shares.sum(axis=2, keepdims=True)
        return linear(f"{name}.out_proj", mixed.transpose(1, 0, 2).reshape(-1, WIDTH))

    def mlp(name: str, x: Array) -> Array:
        x = linear(f"{name}.fc1", x)
        return linear(f"{name}.fc2", 0.5 * x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x))))

    patches = picture.reshape(GRID, PATCH_PX, GRID, PATCH_PX, 3).transpose(0, 2, 4, 1, 3).reshape(GRID * GRID, -1)
    x = linear("embeddings.patch_embedding", patches.astype(np.float32) / 127.5 - 1)
    x = x + weights["embeddings.position_embedding.weight"]
    for at in (f"encoder.layers.{layer}" for layer in range(LAYERS)):
        x = x + attention(f"{at}.self_attn", norm(f"{at}.layer_norm1", x))
        x = x + mlp(f"{at}.mlp", norm(f"{at}.layer_norm2", x))
    x = attention("head.attention", norm("post_layernorm", x), probe_query(weights))
    x = x + mlp("head.mlp", norm("head.layernorm", x))
    unit: Array = x / np.linalg.norm(x)
    return unit


def probe_query(weights: Weights) -> Array:
    """(heads, 1, head width): the learned question with which the head pools the patches."""
    matrix, bias = (weights[f"head.attention.in_proj.{kind}"][:WIDTH] for kind in ("weight", "bias"))
    query: Array = matrix @ weights["head.probe"].ravel() + bias
    return query.reshape(HEADS, 1, HEAD_WIDTH)
