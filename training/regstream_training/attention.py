"""Attention for training on a CPU in bf16, where PyTorch's fused kernel takes twice as long as plain products."""

import torch
from transformers import AttentionInterface

NAME = "by_window"


def _by_window(
    _module: torch.nn.Module,
    queries: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    mask: torch.Tensor,
    scaling: float,
    **_others: object,
) -> tuple[torch.Tensor, None]:
    if queries.device.type != "cpu" or queries.dtype != torch.bfloat16:
        fused = torch.nn.functional.scaled_dot_product_attention(queries, keys, values, mask, scale=scaling)
        return fused.transpose(1, 2), None
    # One window's scores fit in the cache.
    attended = []
    for query, key, value, present in zip(queries * scaling, keys, values, mask, strict=True):
        length = int(present.sum())
        attended.append((query @ key[:, :length].transpose(1, 2)).softmax(-1) @ value[:, :length])
    return torch.stack(attended).transpose(1, 2), None


AttentionInterface.register(NAME, _by_window)
