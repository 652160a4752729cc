"""Makes studio.png, a panorama of a dark room with soft lamps, for metal to mirror.

    pip install pillow
    python studio.py
"""

from math import cos, pi, sin, sqrt
from pathlib import Path

from PIL import Image

WIDTH, HEIGHT = 128, 64
# The direction of each lamp, its width, and its brightness.
LAMPS = [((-0.5, 0.6, 0.7), 0.16, 1.0), ((0.1, 0.1, 1), 0.1, 0.55), ((0.9, -0.5, 0.3), 0.08, 0.8), ((0.5, 0.7, -0.5), 0.1, 0.7)]


def level(column, row):
    longitude = 2 * pi * ((column + 0.5) / WIDTH - 0.5)
    latitude = pi * (0.5 - (row + 0.5) / HEIGHT)
    ray = (cos(latitude) * sin(longitude), sin(latitude), -cos(latitude) * cos(longitude))
    light = 0.07 + 0.05 * ray[1]
    for towards, width, brightness in LAMPS:
        cosine = sum(a * b for a, b in zip(ray, towards)) / sqrt(sum(a * a for a in towards))
        light += brightness / (1 + ((1 - cosine) / width) ** 3)
    return round(255 * min(light, 1) ** (1 / 2.2))


picture = Image.new("L", (WIDTH, HEIGHT))
picture.putdata([level(column, row) for row in range(HEIGHT) for column in range(WIDTH)])
picture.save(Path(__file__).with_name("studio.png"), optimize=True)
