"""Which instructions scripts/mutate_wheel.py may change."""

import struct

from mutate_wheel import outside_divisions

SCALE, FMAS, PRODUCT = (0xD1E00004, 0x04460B05), (0xD1E20012, 0x046A2F04), (0x0A342F12,)


def test_a_product_is_spared_until_every_division_has_ended():
    steps = [PRODUCT, *[SCALE] * 4, PRODUCT, FMAS, PRODUCT, FMAS, PRODUCT]
    words = [word for step in steps for word in step]
    allowed = outside_divisions(struct.pack(f"<{len(words)}I", *words))
    products = [4 * number for number, word in enumerate(words) if (word,) == PRODUCT]
    assert [each in allowed for each in products] == [True, False, False, True]
