"""Spreads a training over several GPUs, with a process for each."""

import os
import sys


def is_launched() -> bool:
    return "WORLD_SIZE" in os.environ


def count_devices() -> int:
    if is_launched():
        return int(os.environ["WORLD_SIZE"])
    import torch  # slow, and not needed to check files

    return max(1, torch.cuda.device_count())


def launch(devices: int) -> None:
    """Replaces this process with `accelerate launch` of the same command."""
    launcher = ["-m", "accelerate.commands.launch", "--multi_gpu", f"--num_processes={devices}", "--num_machines=1"]
    os.execv(sys.executable, [sys.executable, *launcher, *sys.argv])
