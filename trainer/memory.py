"""Whether a training fits in memory, and how it reuses that memory."""

import ctypes
import platform
from contextlib import suppress
from pathlib import Path

import psutil
import torch
from transformers import PreTrainedConfig

from report import Failure

GIB = 2**30
USE_LESS = "Use a smaller model, shorter rows, a lower --batch-tokens or fewer --top-layers."
# A container's limit, under either version of control groups.
LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0]
    free: int = psutil.virtual_memory().available
    for name in LIMIT_FILES:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(name).read_text()) - psutil.Process().memory_info().rss)
    return free


def step_bytes(config: PreTrainedConfig, layers: int, tokens: int, reply_tokens: int, dtype: torch.dtype) -> int:
    """About what a step keeps for its backward pass, through `layers` layers."""
    width = config.hidden_size
    inner = getattr(config, "intermediate_size", None) or 4 * width
    activations = layers * tokens * (10 * width + 5 * inner) * dtype.itemsize
    logits = 3 * reply_tokens * config.vocab_size * torch.float32.itemsize
    return int(1.5 * activations + logits)  # the allocator leaves gaps


def check_memory(needed: int, free: int) -> None:
    if needed > free:
        problem = f"this training needs about {needed / GIB:.1f} GiB of memory, and {free / GIB:.1f} GiB is free"
        raise Failure(problem, USE_LESS)


def keep_freed_memory() -> None:
    """glibc hands each step's activations back to the system, and faulting them in again takes a sixth of a step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, -1)
        libc.mallopt(mmap_max, 0)
