"""Draws the spinner and the pulse into static/, as animated masks.

A CSS animation makes the browser restyle in every frame that it draws, which cost more than the streamed text did.
An animated image is played by the compositor alone.
"""

import math
from pathlib import Path

from PIL import Image, ImageDraw

STATIC = Path(__file__).parents[1] / "static"
FRAMES = 24


def spinner(turned: float) -> Image.Image:
    large = Image.new("L", (280, 280))
    ImageDraw.Draw(large).arc((4, 4, 275, 275), 360 * turned, 360 * turned + 270, 255, 32)
    return large.resize((28, 28), Image.Resampling.BOX).point(lambda level: round(level / 51) * 51)


def pulse(elapsed: float) -> Image.Image:
    return Image.new("L", (2, 2), round(255 * (0.65 + 0.35 * math.cos(math.tau * elapsed))))


for draw, milliseconds in ((spinner, 800), (pulse, 1500)):
    masks = [draw(frame / FRAMES) for frame in range(FRAMES)]
    first, *rest = (Image.merge("LA", [Image.new("L", mask.size), mask]).convert("RGBA") for mask in masks)
    path = STATIC / f"{draw.__name__}.webp"
    first.save(path, save_all=True, append_images=rest, duration=milliseconds // FRAMES, lossless=True)
