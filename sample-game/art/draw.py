#!/usr/bin/env python3
"""Draws every picture in ../assets. Sprites are grey, so that the game can tint them."""

import math
import struct
import zlib
from pathlib import Path

SHADES = {".": (0, 0, 0, 0), "#": (255,) * 4, "+": (185, 185, 185, 255), "-": (95, 95, 95, 255)}

# The upper half of each 16-pixel sprite, facing right, in the order of `Icon` in src/art.rs.
SPRITES = """
................ ................ ................ ................ ....########.... ................ ................ ................
###+............ ......+##+...... ................ ...######....... ..##++++++++##.. .....######..... .....######..... .....######.....
.+###+.......... ..#....##....#.. #+.............. ..##++++######.. .#++--------++#. ...##------##... ...##------##... ...##------##...
..+++##+........ ...#.######.#... .##+............ .##+----++++##.. .#+-########-+#. ..#----------#.. ..#-------##-#.. ..#----##----#..
..-++++###+..... ....##++++##.... ..+###+......... .#+--++--+-..... #+-##++--++##-+# ..#---####---#.. ..#-----##---#.. ..#----##----#..
.##-+++++###+... ...##+----+##... ...++####+...... .#+-+##+-+#..... #+-#+++--+++#-+# .#---##++##---#. .#----##------#. .#-----##-----#.
.##++++---+###+. .+.#+--##--+#.+. ....-+++####+... .#+-####-+###### #+-#+##--##+#-+# .#--##++++##--#. .#------------#. .#-----##-----#.
..-+++-----+#### .###+-####-+###. ..###--+++++#### .#+-####-+------ #+-#+##--##+#-+# .#--#++++++#--#. .#-##########-#. .#--########--#.
"""


def save(name, width, height, pixel):
    rows = b"".join(
        b"\0" + bytes(channel for x in range(width) for channel in pixel(x, y))
        for y in range(height)
    )
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n"
    for kind, data in (b"IHDR", header), (b"IDAT", zlib.compress(rows, 9)), (b"IEND", b""):
        png += struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    (Path(__file__).parent.parent / "assets" / name).write_bytes(png)


def sprites(x, y):
    row = SPRITES.strip().splitlines()[min(y, 15 - y)].replace(" ", "")
    return SHADES[row[x]]


def ring(x, y):
    radius = math.hypot(x - 15.5, y - 15.5)
    return (255, 255, 255, 0 if radius > 15.5 else 255 if radius > 14 else 45 if radius > 12 else 4)


def pillar(x, y):
    dx, dy = min(x, 31 - x), min(y, 31 - y)
    if dx + dy < 2:
        return (0, 0, 0, 0)
    if min(dx, dy) == 0 or dx + dy == 2:
        return (112, 128, 214, 255)
    if min(dx, dy) < 4:
        return (58, 66, 124, 255) if x + y < 31 else (34, 39, 82, 255)
    return (74, 86, 160, 255) if min(dx, dy) == 10 else (44, 50, 100, 255)


def floor(x, y):
    dx, dy = abs(x - 311.5), abs(y - 159.5)
    from_wall = min(312 - dx, 160 - dy)
    if from_wall < 2:
        return (112, 128, 214, 255)
    light = round(7 * (1 - math.hypot(dx / 440, dy / 260))) + max(0, 7 - int(from_wall) // 2)
    on_grid = (x - 312) % 26 == 0 or (y - 160) % 26 == 0
    light += 12 if abs(math.hypot(dx, dy) - 52) < 0.8 else 7 if on_grid else 0
    return (10 + light, 11 + light, 26 + 2 * light, 255)


save("sprites.png", 128, 16, sprites)
save("ring.png", 32, 32, ring)
save("pillar.png", 32, 32, pillar)
save("floor.png", 624, 320, floor)
