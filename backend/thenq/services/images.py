"""Pasted screenshots, which become files that a note names."""

import io
import os
import time
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.system import files, paths

MAX_PIXELS = 50_000_000


def folder() -> Path:
    return paths.folder("images")


def save(data: bytes) -> Path:
    from PIL import Image

    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.convert("RGBA" if image.has_transparency_data else "RGB").save(png, "PNG", compress_level=3)
    except Image.DecompressionBombError:
        raise ThenqError(f"The image is too large: the limit is {MAX_PIXELS:,} pixels.") from None
    except (OSError, ValueError, SyntaxError):
        raise ThenqError("This is not an image that thenq can read.") from None
    path = folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.png"
    files.write_whole(path, png.getvalue())
    return path
