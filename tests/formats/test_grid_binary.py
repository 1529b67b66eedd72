"""Arrays, images, scenes and saved grids."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from vereda import Grid, InputError, read_grid
from vereda.formats.scene import Scene, scene_text

WALLS = np.array([[0, 1, 0], [0, 0, 1]], bool)


@pytest.mark.parametrize("dtype", ["u1", ">i4", "f2", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_costs(tmp_path, dtype, order):
    np.save(tmp_path / "a.npy", np.array([[1, 2, 3], [4, 5, 6]], dtype, order=order))
    assert read_grid(tmp_path / "a.npy").costs.tolist() == [[1, 2, 3], [4, 5, 6]]


def test_npy_booleans_are_walls_but_zeros_and_ones_could_be_either(tmp_path):
    np.save(tmp_path / "a.npy", WALLS)
    assert np.array_equal(read_grid(tmp_path / "a.npy").walls, WALLS)
    assert np.array_equal(read_grid(tmp_path / "a.npy", wall=0).walls, ~WALLS)
    np.save(tmp_path / "a.npy", WALLS.astype(int))
    with pytest.raises(InputError, match="walls or costs"):
        read_grid(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("descr", "shape", "message"),
    [
        ("|O", (2, 2), "holds object"),
        ("<c16", (2, 2), "holds complex"),
        ("<f8", (2, 2, 3), "rows and columns"),
        ("<f8", (10**6, 10**6), "over the limit"),
        ("<f8", (9000, 9000), "ends before"),
        ("<f8", (-1, 2), "empty|not a .npy"),
    ],
)
def test_npy_header_is_checked_first(tmp_path, descr, shape, message):
    with (tmp_path / "a.npy").open("wb") as stream:
        header = {"descr": descr, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(stream, header)
    with pytest.raises(InputError, match=message):
        read_grid(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        *[(mode, "png") for mode in ("1", "L", "LA", "P", "RGB", "RGBA")],
        *[("L", "pgm"), ("1", "pbm"), ("RGB", "BMP"), ("P", "gif"), ("CMYK", "tif")],
    ],
)
def test_dark_is_a_wall(tmp_path, mode, suffix):
    image = Image.fromarray(np.where(WALLS, 60, 200).astype(np.uint8))
    image.convert(mode, dither=Image.Dither.NONE).save(tmp_path / f"a.{suffix}")
    assert np.array_equal(read_grid(tmp_path / f"a.{suffix}").walls, WALLS)


@pytest.mark.parametrize("suffix", ["png", "pgm", "tif"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, suffix):
    Image.fromarray(np.where(WALLS, 32767, 32768).astype(np.uint16)).save(tmp_path / f"a.{suffix}")
    assert np.array_equal(read_grid(tmp_path / f"a.{suffix}").walls, WALLS)


def test_transparent_black_is_open(tmp_path):
    pixels = np.zeros((2, 3, 4), np.uint8)
    pixels[..., 3] = np.where(WALLS, 200, 40)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    indexed = Image.fromarray(WALLS.astype(np.uint8))
    indexed.putpalette([0, 0, 0, 10, 10, 10])
    indexed.save(tmp_path / "b.png", transparency=0)
    for name in ("a.png", "b.png"):
        assert np.array_equal(read_grid(tmp_path / name).walls, WALLS)


@pytest.mark.parametrize(
    ("side", "message"),
    [(9_900, "damaged"), (10_001, "over the limit"), (60_000, "over the limit")],
)
@pytest.mark.filterwarnings("error")
def test_our_limit_decides_rather_than_pillows(tmp_path, side, message):
    stream = io.BytesIO()
    Image.new("1", (1, 1)).save(stream, "PNG")
    png = bytearray(stream.getvalue())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "a.png").write_bytes(png[:43])
    with pytest.raises(InputError, match=message):
        read_grid(tmp_path / "a.png")


def test_public_maze_image(data):
    grid = read_grid(data / "images/normal.png", moves=4)
    assert np.array_equal(
        grid.walls, ~np.array(Image.open(data / "images/normal.png").convert("1"))
    )
    (top,), (bottom,) = (np.flatnonzero(~grid.walls[row]) for row in (0, -1))
    assert grid.find_path((0, top), (40, bottom))


def test_scenes_and_saved_grids_keep_their_ends_and_rules(tmp_path):
    grid = Grid.from_text("S..\n.3.\n..G", moves=4)
    (tmp_path / "a.json").write_text(scene_text(Scene(grid)))
    grid.save(tmp_path / "a.vereda")
    for name in ("a.json", "a.vereda"):
        assert read_grid(tmp_path / name).find_path().cost == 4
        assert read_grid(tmp_path / name, moves=8).find_path().cost == pytest.approx(2 + 2**0.5)
