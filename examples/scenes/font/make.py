"""Makes dial.ttf, the font of the example scenes: digits, capitals and a few signs.

    pip install fonttools skia-pathops
    python make.py

Each glyph is the path of a round pen, in SVG's notation but with y up, from the baseline at 0 to
the height of a capital at 60. The strokes are heavy, so that they survive a bevel and a small panel.
"""

from pathlib import Path

import pathops
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path

SCALE, PEN, MARGIN = 10, 130, 55

OVAL = "M0 18 V42 A18 18 0 0 0 36 42 V18 A18 18 0 0 0 0 18 Z"
RING = "M0 22 V38 A22 22 0 0 0 44 38 V22 A22 22 0 0 0 0 22 Z"
BOWL = "M0 0 V60 H20 A17 17 0 0 0 20 26 H0"
STROKES = {
    "0": OVAL,
    "1": "M0 50 L15 60 V0",
    "2": "M1 46 C3 55 9 60 18 60 C28 60 35 53 35 44 C35 37 31 32 25 26 L1 0 H36",
    "3": "M2 60 H33 L15 37 C28 38 36 30 36 19 C36 8 28 0 17 0 C10 0 4 3 0 9",
    "4": "M20 60 L0 16 H40 M31 32 V0",
    "5": "M33 60 H6 L3 34 C8 37 12 38 17 38 C28 38 36 30 36 19 C36 8 28 0 17 0 C10 0 4 3 0 9",
    "6": "M24 60 L3 29 M0 19 A19 19 0 0 0 38 19 A19 19 0 0 0 0 19 Z",
    "7": "M0 60 H35 L11 0",
    "8": "M4 46 A14 14 0 0 0 32 46 A14 14 0 0 0 4 46 Z M0 16 A18 16 0 0 0 36 16 A18 16 0 0 0 0 16 Z",
    "9": "M14 0 L35 31 M0 41 A19 19 0 0 0 38 41 A19 19 0 0 0 0 41 Z",
    "A": "M0 0 L23 60 L46 0 M7 16 H39",
    "B": "M0 32 H19 A14 14 0 0 1 19 60 H0 V0 H21 A16 16 0 0 1 21 32 H19",
    "C": "M41 49 A22 22 0 0 1 0 38 V22 A22 22 0 0 1 41 11",
    "D": "M0 0 V60 H17 A24 24 0 0 0 41 36 V24 A24 24 0 0 0 17 0 Z",
    "E": "M33 60 H0 V0 H33 M0 31 H27",
    "F": "M33 60 H0 V0 M0 30 H27",
    "G": "M41 49 A22 22 0 0 1 0 38 V22 A22 22 0 0 1 44 22 V28 H25",
    "H": "M0 0 V60 M40 0 V60 M0 31 H40",
    "I": "M0 0 V60",
    "J": "M30 60 V15 A15 15 0 0 0 0 15",
    "K": "M0 0 V60 M36 60 L0 22 M15 36 L38 0",
    "L": "M0 60 V0 H32",
    "M": "M0 0 V60 L26 16 L52 60 V0",
    "N": "M0 0 V60 L41 0 V60",
    "O": RING,
    "P": BOWL,
    "Q": RING + " M27 18 L46 -2",
    "R": BOWL + " M19 26 L37 0",
    "S": "M35 53 C31 58 25 60 18 60 C8 60 2 54 2 46 C2 27 37 36 37 15 C37 6 29 0 19 0 C11 0 4 3 0 9",
    "T": "M0 60 H42 M21 60 V0",
    "U": "M0 60 V20 A20 20 0 0 1 40 20 V60",
    "V": "M0 60 L22 0 L44 60",
    "W": "M0 60 L15 0 L33 50 L51 0 L66 60",
    "X": "M0 0 L40 60 M0 60 L40 0",
    "Y": "M0 60 L21 27 L42 60 M21 27 V0",
    "Z": "M1 60 H38 L0 0 H39",
    "-": "M0 26 H22",
    ".": "M0 0 V1",
    ":": "M0 10 V11 M0 43 V44",
}
KERNING = {"AV": -90, "VA": -90, "AY": -100, "YA": -100, "AT": -80, "TA": -80, "LT": -90}


def name(character):
    return f"uni{ord(character):04X}"


def glyph(strokes):
    """The outline of a pen's path, and its advance."""
    path = pathops.Path()
    placed = (SCALE, 0, 0, SCALE, MARGIN + PEN / 2, PEN / 2)
    parse_path(strokes, TransformPen(path.getPen(), placed))
    path.stroke(PEN, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads(2)
    path.simplify(clockwise=True)
    pen = TTGlyphPen(None)
    path.draw(pen)
    return pen.glyph(), round(path.bounds[2]) + MARGIN


glyphs = {blank: (TTGlyphPen(None).glyph(), 300) for blank in (".notdef", name(" "))}
glyphs |= {name(character): glyph(strokes) for character, strokes in STROKES.items()}

font = FontBuilder(1000)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap({ord(character): name(character) for character in [" ", *STROKES]})
font.setupGlyf({key: outline for key, (outline, _) in glyphs.items()})
font.setupHorizontalMetrics({key: (advance, outline.xMin) for key, (outline, advance) in glyphs.items()})
font.setupHorizontalHeader(ascent=900, descent=-200)
font.setupNameTable({"familyName": "Dial", "styleName": "Regular"})
font.setupOS2(sCapHeight=60 * SCALE + PEN, fsType=0)
font.setupPost()
pairs = (f"pos {name(a)} {name(b)} {amount};" for (a, b), amount in KERNING.items())
font.addOpenTypeFeatures(f"feature kern {{ {' '.join(pairs)} }} kern;")
# With a fixed date, in seconds since 1904, the file is the same each time.
font.updateHead(created=3_881_520_000, modified=3_881_520_000)
font.font.recalcTimestamp = False
font.save(Path(__file__).with_name("dial.ttf"))
