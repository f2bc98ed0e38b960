"""What is chosen about a network before it is trained."""

from dataclasses import dataclass
from importlib.util import find_spec

from sorigeul.trainer.errors import TrainingError


@dataclass(frozen=True)
class NetShape:
    stride: int
    width: int
    """Of the stream, and of what the states see."""
    inner: int
    """Of each block."""
    spacings: tuple[int, ...]
    waiting_blocks: int
    """So many of the first blocks look ahead."""
    background_rows: int = 1


def require_torch() -> None:
    if not find_spec("torch"):
        raise TrainingError(
            "training a neural scorer needs PyTorch: pip install torch, "
            "or install Sorigeul with its extra [neural]"
        )
