import random
import subprocess
import sys
import zipfile

from support import write

from hipwright.wheels import packing


def test_any_number_of_threads_gives_the_same_valid_wheel(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "_PIECE", 1000)
    draw = random.Random(0)
    files = {f"a/{size}": bytes(draw.choices(b"ab", k=size)) for size in (0, 1, 1000, 1001, 9999)}
    files |= {"a/é, b.py": b"", "a-1.dist-info/WHEEL": b"Wheel-Version: 1.0\n"}
    folder = write(tmp_path / "a", files | {"a-1.dist-info/RECORD": "stale"})
    (folder / "a/1").chmod(0o700)
    one, many = tmp_path / "one", tmp_path / "a-1-py3-none-any.whl"
    packing.pack(folder, one, 1)
    packing.pack(folder, many, 3)
    assert one.read_bytes() == many.read_bytes()
    with zipfile.ZipFile(many) as wheel:
        assert {name: wheel.read(name) for name in files} == files
        assert wheel.getinfo("a/1").external_attr >> 16 & 0o777 == 0o755
        assert wheel.namelist()[-1] == "a-1.dist-info/RECORD"
    # This checks each file against RECORD.
    subprocess.run([sys.executable, "-m", "wheel", "unpack", many], check=True)
