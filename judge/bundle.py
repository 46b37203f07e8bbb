"""Where the bundled problems are."""

from pathlib import Path


def bundled_root() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent
