"""The settings that Sentence Transformers saves beside a model: how it pools tokens, and its prompts."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from kataribe.core.pretrained.encoder_files import SETTINGS
from motifs.ranking.arrays import Floats

_LONGEST_TOKENS = 128
# Each takes one text's token vectors, and their positions counted from one.
_POOLINGS: dict[str, Callable[[Floats, Any], Any]] = {
    "cls": lambda states, _: states[0],
    "max": lambda states, _: states.max(axis=0),
    "mean": lambda states, _: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states, _: states.sum(axis=0) / len(states) ** 0.5,
    "weightedmean": lambda states, positions: np.average(states, axis=0, weights=positions),
    "lasttoken": lambda states, _: states[-1],
}
# Older releases save a flag for each mode. Several modes are joined in this order.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_MODULES = {"Transformer": "", "Pooling": "1_Pooling"}


@dataclass(frozen=True)
class ModelSettings:
    modes: tuple[str, ...]
    pools_prompt: bool
    prompts: dict[str, str]  # For "query", "document", and "" for any other text.
    longest: int
    lower_case: bool
    width: int | None

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a model's folder. A setting that cannot be followed raises ValueError, which names it."""
        paths = (folder / name for name in SETTINGS)
        saved: list[Any] = [json.loads(path.read_bytes()) if path.is_file() else {} for path in paths]
        modules, pooling, general, text = saved
        for module in modules:
            kind = module["type"].rpartition(".")[2]
            if kind != "Normalize" and _MODULES.get(kind) != module["path"]:
                raise ValueError(f"unsupported module: {module['path'] or kind}")
            if kind == "Pooling" and not pooling:
                raise ValueError(f"missing file: {module['path']}/config.json")
        modes = pooling.get("pooling_mode") or [mode for flag, mode in _FLAGS.items() if pooling.get(flag)]
        modes = [modes] if isinstance(modes, str) else modes or ["mean"]
        if unknown := [mode for mode in modes if mode not in _POOLINGS]:
            raise ValueError(f"unsupported pooling_mode: {unknown[0]}")
        return cls(
            modes=tuple(modes),
            pools_prompt=pooling.get("include_prompt", True),
            prompts=_prompts(general.get("prompts") or {}, general.get("default_prompt_name")),
            longest=min(text.get("max_seq_length") or _LONGEST_TOKENS, _LONGEST_TOKENS),
            lower_case=text.get("do_lower_case", False),
            width=general.get("truncate_dim"),
        )

    def pool(self, states: Floats, prompt_tokens: int) -> Floats:
        """Make one vector of a text's token vectors."""
        first = 0 if self.pools_prompt else min(prompt_tokens, len(states) - 1)
        positions = np.arange(first, len(states)) + 1
        return np.concatenate([_POOLINGS[mode](states[first:], positions) for mode in self.modes])


def _prompts(saved: dict[str, str], default_name: str | None) -> dict[str, str]:
    if default_name and default_name not in saved:
        raise ValueError(f"unknown default_prompt_name: {default_name}")
    default = saved.get(default_name or "") or ""
    query = saved.get("query") or ""
    document = saved.get("document") or saved.get("passage") or saved.get("corpus") or ""
    # Every model is saved with empty prompts for both, which says nothing about retrieval.
    if not (query or document):
        query = document = default
    return {"": default, "query": query, "document": document}
