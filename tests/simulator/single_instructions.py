"""RDNA instructions that compiled test programs seldom hold, each with its meaning in C++.

The operands are in v[0:3], v[4:7] and v[8:11], and the result is in v[12:15]. In a meaning, these
are A, B, C and R, and M is the memory that is addressed. Their first elements in the case's type
are a, b, c, r and m.
"""

import json
from itertools import product
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    kind: str
    text: str
    meaning: str


def registers(first, words, file="v"):
    return f"{file}{first}" if words == 1 else f"{file}[{first}:{first + words - 1}]"


def width_of(kind):
    return 2 if kind.endswith("64") else 1


ORDERS = {"lt": "a < b", "eq": "a == b", "le": "a <= b", "gt": "a > b", "ge": "a >= b"}
FLOAT_ORDERS = ORDERS | {"lg": "a < b || a > b"}
FLOAT_ORDERS |= {f"n{name}": f"!({test})" for name, test in FLOAT_ORDERS.items()}
FLOAT_ORDERS |= {"o": "a == a && b == b", "u": "a != a || b != b"}


def comparisons():
    for letter, bits in product("iuf", (16, 32, 64)):
        kind = f"{letter}{bits}"
        operands = f"{registers(0, width_of(kind))}, {registers(4, width_of(kind))}"
        for name, test in (FLOAT_ORDERS if letter == "f" else ORDERS | {"ne": "a != b"}).items():
            selects = f"v_cmp_{name}_{kind} vcc_lo, {operands}\n v_cndmask_b32 v12, 0, 1, vcc_lo"
            yield Case(kind, selects, f"R.u32[0] = {test}")
            masks = f"s_mov_b32 s44, exec_lo\n v_cmpx_{name}_{kind} {operands}\n v_mov_b32 v12, 1"
            yield Case(kind, f"{masks}\n s_mov_b32 exec_lo, s44", f"if ({test}) R.u32[0] = 1")


# Each name, its types, and its result. The operands that the result names are the instruction's.
ARITHMETIC = [
    ("min", "f16 f32 f64 i16 u16 i32 u32", "least(a, b)"),
    ("max", "f16 f32 f64 i16 u16 i32 u32", "most(a, b)"),
    ("min3", "f32 i16 u16 i32 u32", "least(least(a, b), c)"),
    ("max3", "f32 i16 u16 i32 u32", "most(most(a, b), c)"),
    ("med3", "i32", "most(least(a, b), least(most(a, b), c))"),
    ("subrev", "f16 f32", "double(b) - a"),
    ("fma", "f16", "double(a) * b + c"),
    ("fma", "f64", "std::fma(a, b, c)"),
    ("add", "f64", "a + b"),
    ("mul", "f64", "a * b"),
    ("mul_hi", "u32", "uint64_t(a) * b >> 32"),
    ("fmac", "f16", "double(a) * b + r"),
    ("ceil", "f32", "std::ceil(a)"),
    ("rndne", "f16", "std::rint(float(a))"),
    ("fract", "f64", "a - std::floor(a)"),
    ("rcp", "f16", "1 / double(a)"),
    ("sqrt", "f16", "std::sqrt(double(a))"),
    ("rsq", "f32", "1 / std::sqrt(double(a))"),
    ("xad", "u32", "(a ^ b) + c"),
    ("bfm", "b32", "((1u << a % 32) - 1) << b % 32"),
]
PACKED = [
    ("min", "f16 i16", "least(a, b)"),
    ("max", "f16 i16 u16", "most(a, b)"),
    ("add", "u16", "a + b"),
    ("sub", "i16", "a - b"),
    ("mul_lo", "u16", "unsigned(a) * b"),
    ("fma", "f16", "double(a) * b + c"),
    ("lshlrev", "b16", "b << a % 16"),
    ("lshrrev", "b16", "b >> a % 16"),
]
OTHERS = [
    *(Case("u32", f"v_cvt_f32_ubyte{n} v12, v0", f"R.f32[0] = A.u8[{n}]") for n in range(4)),
    Case("i16", "v_cvt_f16_i16 v12, v0", "R.f16[0] = float(a)"),
    Case("u16", "v_cvt_f16_u16 v12, v0", "R.f16[0] = float(a)"),
    Case("f16", "v_cvt_i16_f16 v12, v0", "R.i16[0] = saturated<int16_t>(a, -32768, 32767)"),
    Case("f16", "v_cvt_u16_f16 v12, v0", "R.u16[0] = saturated<uint16_t>(a, 0, 65535)"),
    Case("f16", "v_fmaak_f16 v12, v0, v4, 0x4380", "r = double(a) * b + 3.75"),
    Case("f16", "v_fmamk_f16 v12, v0, 0x4380, v4", "r = double(a) * 3.75 + b"),
    Case("f32", "v_fma_mixlo_f16 v12, v0, v4, v8", "R.f16[0] = std::fma(a, b, c)"),
    Case("f32", "v_fma_mixhi_f16 v12, v0, v4, v8", "R.f16[1] = std::fma(a, b, c)"),
    Case("u32", "v_mul_hi_u32_u24 v12, v0, v4", "r = (a & 0xfffffful) * (b & 0xffffff) >> 32"),
    Case("i32", "v_mad_i64_i32 v[12:13], s44, v0, v4, v[8:9]", "*R.u64 = long(a) * b + *C.u64"),
    Case("u64", "v_lshlrev_b64 v[12:13], v0, v[4:5]", "r = b << a % 64"),
    Case(
        "u64",
        "v_mad_u64_u32 v[12:13], s44, v0, v4, v[8:9]\n v_cndmask_b32 v14, 0, 1, s44",
        "r = uint64_t(*A.u32) * *B.u32 + c, R.u32[2] = r < c",
    ),
    Case("u32", "v_swap_b32 v12, v13", "std::swap(R.u32[0], R.u32[1])"),
]
# These round the product, and RDNA 2 has dropped them.
ONLY_RDNA_1 = [
    Case("f32", "v_mad_f32 v12, v0, v4, v8", "r = a * b + c"),
    Case("f32", "v_mac_f32 v12, v0, v4", "r = a * b + r"),
    Case("f32", "v_madak_f32 v12, v0, v4, 0x40700000", "r = a * b + 3.75f"),
    Case("f32", "v_madmk_f32 v12, v0, 0x40700000, v4", "r = a * 3.75f + b"),
]


def operands_in(result):
    words = "".join(letter if letter.isalnum() else " " for letter in result).split()
    return [place for place, name in enumerate("abc") if name in words]


def arithmetic():
    for prefix, table in (("v", ARITHMETIC), ("v_pk", PACKED)):
        for name, kinds, result in table:
            for kind in kinds.split():
                places = [12, *(4 * place for place in operands_in(result))]
                operands = ", ".join(registers(place, width_of(kind)) for place in places)
                meaning = f"r = {result}"
                if table is PACKED:
                    halves = ", ".join(f"{x} = {x.upper()}.{kind}[1]" for x in "abc")
                    meaning += f"; {{ auto {halves}; R.{kind}[1] = {result}; }}"
                yield Case(kind, f"{prefix}_{name}_{kind} {operands}", meaning)


# The name for the card's memory, that for shared memory, the registers, and the meaning.
LOADS = [
    ("ubyte", "u8", 1, "r = *M.u8"),
    ("sbyte", "i8", 1, "r = *M.i8"),
    ("ushort", "u16", 1, "r = *M.u16"),
    ("sshort", "i16", 1, "r = *M.i16"),
    ("ubyte_d16", "u8_d16", 1, "R.u16[0] = *M.u8"),
    ("ubyte_d16_hi", "u8_d16_hi", 1, "R.u16[1] = *M.u8"),
    ("short_d16", "u16_d16", 1, "R.u16[0] = *M.u16"),
    ("short_d16_hi", "u16_d16_hi", 1, "R.u16[1] = *M.u16"),
    ("dword", "b32", 1, "r = m"),
    *((f"dwordx{n}", f"b{32 * n}", n, f"memcpy(&R, &M, {4 * n})") for n in (2, 3, 4)),
]
STORES = [
    ("byte", "b8", 1, "*M.u8 = a"),
    ("short", "b16", 1, "*M.u16 = a"),
    ("byte_d16_hi", "b8_d16_hi", 1, "*M.u8 = a >> 16"),
    ("short_d16_hi", "b16_d16_hi", 1, "*M.u16 = a >> 16"),
    ("dword", "b32", 1, "m = a"),
    *((f"dwordx{n}", f"b{32 * n}", n, f"memcpy(&M, &A, {4 * n})") for n in (2, 3, 4)),
]
ATOMICS = [
    ("add", "add_u", "u", "m + a"),
    ("smin", "min_i", "i", "least(m, a)"),
    ("smax", "max_i", "i", "most(m, a)"),
    ("umin", "min_u", "u", "least(m, a)"),
    ("umax", "max_u", "u", "most(m, a)"),
    ("xor", "xor_b", "u", "m ^ a"),
]
BUFFER = "v19, s[48:51], 0 offen"


def transfers():
    for name, shared, words, meaning in LOADS:
        into = registers(12, words)
        yield Case("u32", f"global_load_{name} {into}, v[16:17], off", meaning)
        yield Case("u32", f"flat_load_{name} {into}, v[16:17]", meaning)
        yield Case("u32", f"buffer_load_{name} {into}, {BUFFER}", meaning)
        yield Case("u32", f"ds_read_{shared} {into}, v18", meaning)
    for name, shared, words, meaning in STORES:
        data = registers(0, words)
        yield Case("u32", f"global_store_{name} v[16:17], {data}, off", meaning)
        yield Case("u32", f"flat_store_{name} v[16:17], {data}", meaning)
        yield Case("u32", f"buffer_store_{name} {data}, {BUFFER}", meaning)
        yield Case("u32", f"ds_write_{shared} v18, {data}", meaning)
    yield Case("u64", "ds_read2_b64 v[12:15], v18 offset0:1", "r = M.u64[1], R.u64[1] = m")
    yield Case("u64", "ds_write2_b64 v18, v[0:1], v[4:5] offset0:1", "M.u64[1] = a, m = b")


def atomics():
    for bits, suffix, words in ((32, "", 1), (64, "_x2", 2)):
        old, a, b = (registers(first, words) for first in (12, 0, 4))
        changes = [(name, letter, a, f"m = {new}") for name, _, letter, new in ATOMICS]
        # The new value ends A, and the one to compare with starts B.
        exchange = f"if (m == b) m = A.u{bits}[{4 // words - 1}]"
        changes.append(("cmpswap", "u", registers(4 - words, 2 * words), exchange))
        for name, letter, data, change in changes:
            text, meaning = f"atomic_{name}{suffix} {old}, v[16:17], {data}", f"r = m; {change}"
            yield Case(f"{letter}{bits}", f"global_{text}, off glc", meaning)
            yield Case(f"{letter}{bits}", f"flat_{text} glc", meaning)
        for _, name, letter, new in ATOMICS:
            yield Case(f"{letter}{bits}", f"ds_{name}{bits} v18, {a}", f"m = {new}")
        exchanges = f"ds_cmpst_rtn_b{bits} {old}, v18, {b}, {a}"
        yield Case(f"u{bits}", exchanges, "r = m; if (m == b) m = a")


# Here a is s40, b is s42, and r is s44. `scc` starts as whether c is odd.
SCALARS = [
    ("i32", "s_abs_i32 s44, s40", "r = a < 0 ? -uint32_t(a) : a, scc = r != 0"),
    ("i64", "s_ashr_i64 s[44:45], s[40:41], s42", "r = a >> (b & 63), scc = r != 0"),
    ("u64", "s_lshl_b64 s[44:45], s[40:41], s42", "r = a << b % 64, scc = r != 0"),
    ("u64", "s_lshr_b64 s[44:45], s[40:41], s42", "r = a >> b % 64, scc = r != 0"),
    ("u32", "s_lshr_b32 s44, s40, s42", "r = a >> b % 32, scc = r != 0"),
    ("u32", "s_bcnt1_i32_b32 s44, s40", "r = __builtin_popcount(a), scc = r != 0"),
    ("u32", "s_bfe_u32 s44, s40, 0x70005", "r = a >> 5 & 127, scc = r != 0"),
    ("i32", "s_bfe_i32 s44, s40, 0x80005", "r = int8_t(a >> 5), scc = r != 0"),
    ("i64", "s_bfe_i64 s[44:45], s[40:41], 0x200009", "r = int32_t(a >> 9), scc = r != 0"),
    ("u32", "s_bfm_b32 s44, s40, s42", "r = ((1u << a % 32) - 1) << b % 32"),
    ("u32", "s_bitcmp0_b32 s40, s42", "scc = ~a >> b % 32 & 1"),
    ("u32", "s_bitcmp1_b32 s40, s42", "scc = a >> b % 32 & 1"),
    ("u32", "s_bitset0_b32 s44, s40", "r &= ~(1u << a % 32)"),
    ("u32", "s_bitset1_b32 s44, s40", "r |= 1u << a % 32"),
    ("u32", "s_brev_b32 s44, s40", "r = __builtin_bitreverse32(a)"),
    ("u32", "s_cmov_b32 s44, s40", "r = scc ? a : r"),
    ("u32", "s_cselect_b32 s44, s40, s42", "r = scc ? a : b"),
    ("u32", "s_ff1_i32_b32 s44, s40", "r = __builtin_ffs(a) - 1"),
    ("u64", "s_ff1_i32_b64 s44, s[40:41]", "*R.u32 = __builtin_ffsl(a) - 1"),
    ("u32", "s_flbit_i32_b32 s44, s40", "r = a ? __builtin_clz(a) : -1"),
    ("i32", "s_flbit_i32 s44, s40", "r = a && ~a ? __builtin_clrsb(a) + 1 : -1"),
    ("i32", "s_min_i32 s44, s40, s42", "r = least(a, b), scc = a < b"),
    ("u32", "s_min_u32 s44, s40, s42", "r = least(a, b), scc = a < b"),
    ("i32", "s_max_i32 s44, s40, s42", "r = most(a, b), scc = a > b"),
    ("u32", "s_max_u32 s44, s40, s42", "r = most(a, b), scc = a > b"),
    ("i32", "s_mul_hi_i32 s44, s40, s42", "r = long(a) * b >> 32"),
    ("u32", "s_mulk_i32 s44, 0xfff9", "r *= -7"),
    ("u32", "s_nor_b32 s44, s40, s42", "r = ~(a | b), scc = r != 0"),
    ("u32", "s_orn2_b32 s44, s40, s42", "r = a | ~b, scc = r != 0"),
    ("u32", "s_not_b32 s44, s40", "r = ~a, scc = r != 0"),
    ("u64", "s_not_b64 s[44:45], s[40:41]", "r = ~a, scc = r != 0"),
    ("u64", "s_and_b64 s[44:45], s[40:41], s[42:43]", "r = a & b, scc = r != 0"),
    ("u64", "s_andn2_b64 s[44:45], s[40:41], s[42:43]", "r = a & ~b, scc = r != 0"),
    ("u64", "s_xor_b64 s[44:45], s[40:41], s[42:43]", "r = a ^ b, scc = r != 0"),
    ("u16", "s_pack_ll_b32_b16 s44, s40, s42", "r = a, R.u16[1] = b"),
    ("u16", "s_pack_lh_b32_b16 s44, s40, s42", "r = a, R.u16[1] = B.u16[1]"),
    ("u16", "s_pack_hh_b32_b16 s44, s40, s42", "r = A.u16[1], R.u16[1] = B.u16[1]"),
    ("i32", "s_sext_i32_i8 s44, s40", "r = int8_t(a)"),
    ("i32", "s_sext_i32_i16 s44, s40", "r = int16_t(a)"),
    ("u32", "s_sub_u32 s44, s40, s42", "r = a - b, scc = b > a"),
    ("u32", "s_subb_u32 s44, s40, s42", "r = a - b - scc, scc = uint64_t(b) + scc > a"),
]
INTO_SCALARS = "".join(
    f"v_readfirstlane_b32 s{40 + n}, v{source}\n " for n, source in enumerate((0, 1, 4, 5, 12, 13))
)
FROM_SCALARS = (
    "s_cselect_b32 s46, 1, 0\n v_mov_b32 v12, s44\n v_mov_b32 v13, s45\n v_mov_b32 v14, s46"
)


def scalars():
    rows = list(SCALARS)
    for (kind, constant), (name, test) in product(
        (("i32", -7), ("u32", 0xFFF9)), (ORDERS | {"lg": "a != b"}).items()
    ):
        rows.append((kind, f"s_cmp_{name}_{kind} s40, s42", f"scc = {test}"))
        against_constant = test.replace("b", str(constant))
        rows.append((kind, f"s_cmpk_{name}_{kind} s40, 0xfff9", f"scc = {against_constant}"))
    for kind, text, meaning in rows:
        before = f"{INTO_SCALARS}v_readfirstlane_b32 s46, v8\n s_bitcmp1_b32 s46, 0"
        yield Case(kind, f"{before}\n {text}\n {FROM_SCALARS}", f"scc = *C.u32 & 1; {meaning}")


def cases_for(gfx):
    families = (comparisons(), arithmetic(), OTHERS, transfers(), atomics(), scalars())
    cases = [case for family in families for case in family]
    return cases + ONLY_RDNA_1 if gfx == "gfx1010" else cases


def program_of(cases):
    lines = (
        f"CASE({number}, {case.kind}, {json.dumps(case.text)}, ({case.meaning}))"
        for number, case in enumerate(cases)
    )
    definition = " \\\n".join(["#define CASES(CASE)", *lines])
    return f"{definition}\n{Path(__file__).with_suffix('.hip').read_text()}"
