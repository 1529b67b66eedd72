import json
import random
import shutil
import signal
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest

from vereda import InputError, open_saved
from vereda.storage import container
from vereda.storage.container import is_saved

ARRAYS = {
    "table": np.arange(6, dtype=np.int32).reshape(2, 3).T,
    "strided": np.linspace(0, 1, 9)[::2],
    "empty": np.zeros((0, 2)),
    "single": np.array(7, np.uint8),
    "flags": np.array([True, False]),
}

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "old.vereda"
    container.save(path, "sample", {"name": "São Paulo"}, ARRAYS)
    return path


def test_arrays_come_back_aligned_and_contiguous(file):
    kind, meta, arrays = container.load(file)
    assert (kind, meta, list(arrays)) == ("sample", {"name": "São Paulo"}, list(ARRAYS))
    for name, array in arrays.items():
        np.testing.assert_array_equal(array, ARRAYS[name], strict=True)
        assert array.flags.aligned and array.flags.c_contiguous and not array.flags.owndata


def test_writing_to_an_array_leaves_the_file_alone(file):
    container.load(file)[2]["table"][:] = -1
    assert container.load(file)[2]["table"].min() == 0


def test_open_arrays_survive_a_copy_over_their_file(file, tmp_path):
    other = tmp_path / "other.vereda"
    container.save(other, "sample", {"name": "São Pedro"}, ARRAYS | {"table": ARRAYS["table"] + 1})
    arrays = container.load(file)[2]
    shutil.copyfile(other, file)
    np.testing.assert_array_equal(arrays["table"], ARRAYS["table"])


def test_an_open_graph_survives_its_file_being_emptied(tmp_path):
    script = """
import sys, vereda
vereda.Graph.from_edges((node, node + 1, 2) for node in range(5000)).save(sys.argv[1])
graph = vereda.open_saved(sys.argv[1])
open(sys.argv[1], "w").close()
print(sum(cost for _, _, cost in graph.edges()))
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a"], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"10000.0")


def test_open_arrays_survive_a_save_over_their_file(file):
    arrays = container.load(file)[2]
    container.save(file, "sample", {}, {"table": arrays["table"] + 1})
    assert arrays["table"].min() == 0
    assert container.load(file)[2]["table"].min() == 1


def test_objects_are_never_saved(tmp_path):
    with pytest.raises(TypeError, match="object"):
        container.save(tmp_path / "x", "sample", {}, {"names": np.array([None])})


def test_every_truncation_is_refused(file):
    whole = file.read_bytes()
    for size in range(len(whole)):
        file.write_bytes(whole[:size])
        with pytest.raises(InputError, match="cut short"):
            container.load(file)


def test_every_altered_byte_is_refused(file):
    whole, chance = file.read_bytes(), random.Random(1)
    for place in range(len(whole)):
        altered = bytearray(whole)
        altered[place] ^= 1 << chance.randrange(8)
        file.write_bytes(altered)
        with pytest.raises(InputError):
            container.load(file)


def test_a_newer_version_says_so(file):
    content = bytearray(file.read_bytes())
    content[8] = container.VERSION + 1
    file.write_bytes(content)
    with pytest.raises(InputError, match="newer Vereda"):
        container.load(file)


@pytest.mark.parametrize(
    "header",
    [
        b"[" * 100_000,
        b"\xff",
        b"[]",
        b'{"kind": 1, "meta": {}, "arrays": []}',
        *(
            json.dumps({"kind": "graph", "meta": {}, "arrays": [entry]}).encode()
            for entry in (
                ["a", "|O", [1]],
                ["a", "<f8", [-1]],
                ["a", "<f8", [2**40, 2**40]],
                ["a", "<f8", [0, 2**70]],
                ["a", "<f8", [1000]],
                ["a", "<f8", 3],
            )
        ),
    ],
    ids=lambda header: repr(header[-28:]),
)
def test_a_false_header_under_a_true_checksum_is_refused(file, header):
    body = header + bytes(128)
    content = container.MAGIC + struct.pack("<IIQ", 1, len(header), len(body) + 28) + body
    file.write_bytes(content + struct.pack("<I", zlib.crc32(content)))
    with pytest.raises(InputError, match="header does not describe"):
        container.load(file)


def test_other_files_are_named_for_what_they_are(file, tmp_path):
    text = tmp_path / "edges.csv"
    text.write_text("from,to\n")
    for path, message in [
        (text, "not a file that Vereda saved"),
        (tmp_path / "absent", "No such file"),
        (tmp_path, "Cannot read"),
        (file, "'sample', which this Vereda does not know"),
    ]:
        with pytest.raises(InputError, match=message):
            open_saved(path)
    assert is_saved(file.rename(tmp_path / "renamed.bin"))
    assert not is_saved(text)


def save_with_room_for_64_kilobytes(file, when_full):
    script = f"""
import resource, signal, sys, numpy
from vereda.storage import container
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (65536, 65536))
signal.signal(signal.SIGXFSZ, signal.{when_full})
container.save(sys.argv[1], "new", {{}}, {{"large": numpy.ones(100_000)}})
"""
    return subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)


@posix_only
def test_the_old_file_survives_a_process_killed_while_saving(file):
    before = file.read_bytes()
    # The kernel kills the process in the middle of a write, leaving it no chance to tidy up.
    assert save_with_room_for_64_kilobytes(file, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert file.read_bytes() == before
    (draft,) = set(file.parent.iterdir()) - {file}
    with pytest.raises(InputError, match="cut short at 65,536"):
        container.load(draft)


@posix_only
def test_the_old_file_survives_running_out_of_room(file):
    before = file.read_bytes()
    assert "InputError: Cannot write" in save_with_room_for_64_kilobytes(file, "SIG_IGN").stderr
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def test_the_old_file_survives_a_disk_found_full_at_the_last_moment(file, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        container.save(file, "new", {}, {})
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]
