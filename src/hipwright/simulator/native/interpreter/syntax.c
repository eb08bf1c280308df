/* Reading an instruction from the text that LLVM's disassembler prints. */

#include "instruction.h"
#include "numbers.h"

#include <stdlib.h>

static const struct {
    const char *name;
    u8 number, count;
} REGISTERS[] = {
    {"vcc", VCC, 2},
    {"vcc_lo", VCC, 1},
    {"vcc_hi", VCC + 1, 1},
    {"exec", EXEC, 2},
    {"exec_lo", EXEC, 1},
    {"exec_hi", EXEC + 1, 1},
    {"m0", M0, 1},
    {"flat_scratch", FLAT_SCRATCH, 2},
    {"flat_scratch_lo", FLAT_SCRATCH, 1},
    {"flat_scratch_hi", FLAT_SCRATCH + 1, 1},
    {"xnack_mask", XNACK_MASK, 2},
    {"xnack_mask_lo", XNACK_MASK, 1},
    {"xnack_mask_hi", XNACK_MASK + 1, 1},
    {"src_shared_base", SHARED_BASE, 2},
    {"src_private_base", PRIVATE_BASE, 2},
};

/* All that an instruction can hold. strtod would read them by the program's locale. */
static const struct {
    const char *start;
    double value;
} REALS[] = {{"0.5", 0.5}, {"1.0", 1}, {"2.0", 2}, {"4.0", 4}, {"0.159", 0.15915494309189532}};

static bool is_digit(char each) { return each >= '0' && each <= '9'; }

static bool skip(const char **text, const char *start) {
    bool is_there = !strncmp(*text, start, strlen(start));
    *text += is_there ? strlen(start) : 0;
    return is_there;
}

/* Decimal or hexadecimal. From glibc 2.38 on, strtol is a symbol that older systems lack. */
static i64 integer_at(const char **text) {
    bool is_negative = skip(text, "-");
    u64 base = skip(text, "0x") ? 16 : 10, value = 0;
    static const char DIGITS[] = "0123456789abcdef";
    for (const char *digit; (digit = memchr(DIGITS, **text, base)); ++*text)
        value = value * base + (digit - DIGITS);
    return is_negative ? -value : value;
}

static bool read_constant(const char *text, struct operand *operand) {
    bool is_negative = *text == '-';
    if (!is_digit(text[is_negative]))
        return false;
    if (!strchr(text, '.')) {
        operand->kind = INTEGER;
        operand->value = integer_at(&text);
        return true;
    }
    text += is_negative;
    for (size_t i = 0; i < COUNT(REALS); i++)
        if (skip(&text, REALS[i].start)) {
            operand->kind = REAL;
            operand->value = double_bits(is_negative ? -REALS[i].value : REALS[i].value);
            return true;
        }
    return false;
}

static bool read_register(const char *text, struct operand *operand) {
    size_t length = strcspn(text, "|)");
    for (size_t i = 0; i < COUNT(REGISTERS); i++)
        if (length == strlen(REGISTERS[i].name) && !strncmp(text, REGISTERS[i].name, length)) {
            operand->kind = SCALAR;
            operand->number = REGISTERS[i].number;
            operand->count = REGISTERS[i].count;
            return true;
        }
    if (*text != 's' && *text != 'v')
        return false;
    operand->kind = *text++ == 's' ? SCALAR : VECTOR;
    skip(&text, "[");
    if (!is_digit(*text))
        return false;
    operand->number = integer_at(&text);
    operand->count = skip(&text, ":") ? integer_at(&text) - operand->number + 1 : 1;
    return true;
}

static bool read_operand(const char *text, struct operand *operand) {
    *operand = (struct operand){OFF};
    if (!strcmp(text, "off"))
        return true;
    operand->is_negated = skip(&text, "neg(") || (!is_digit(text[1]) && skip(&text, "-"));
    operand->is_absolute = skip(&text, "|");
    operand->is_sign_extended = skip(&text, "sext(");
    return read_constant(text, operand) || read_register(text, operand);
}

/* Words end at a space or a comma, but not within brackets. */
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, " \t,"), *end = word;
    for (int depth = 0; *end && (depth || !strchr(" \t,", *end)); end++)
        depth += !!strchr("([", *end) - !!strchr(")]", *end);
    *rest = end + (*end != 0);
    *end = 0;
    return word;
}

static void drop_encoding(char *name) {
    static const char *const ENCODINGS[] = {"_e32", "_e64", "_sdwa", "_dpp"};
    char *last = strrchr(name, '_');
    for (size_t i = 0; last && i < COUNT(ENCODINGS); i++)
        if (!strcmp(last, ENCODINGS[i]))
            *last = 0;
}

bool parse(char *text, struct syntax *syntax) {
    *syntax = (struct syntax){0};
    strncat(syntax->name, next_word(&text), sizeof syntax->name - 1);
    drop_encoding(syntax->name);
    for (char *word; *(word = next_word(&text));) {
        struct operand operand;
        if (read_operand(word, &operand)) {
            if (syntax->count == COUNT(syntax->operands))
                return false;
            syntax->operands[syntax->count++] = operand;
            continue;
        }
        if (syntax->modifier_count == COUNT(syntax->modifiers))
            return false;
        char *end = word + strcspn(word, ":(");
        syntax->modifiers[syntax->modifier_count++] = (struct modifier){word, end + !!*end, false};
        *end = 0;
    }
    return true;
}

const char *take(struct syntax *syntax, const char *name) {
    for (unsigned i = 0; i < syntax->modifier_count; i++)
        if (!strcmp(syntax->modifiers[i].name, name)) {
            syntax->modifiers[i].is_taken = true;
            return syntax->modifiers[i].value;
        }
    return NULL;
}

i64 take_number(struct syntax *syntax, const char *name, i64 otherwise) {
    const char *text = take(syntax, name);
    return text ? integer_at(&text) : otherwise;
}

u32 take_list(struct syntax *syntax, const char *name, int bits, u32 otherwise) {
    const char *text = take(syntax, name);
    if (!text)
        return otherwise;
    u32 list = 0;
    for (int place = 0; skip(&text, "[") || skip(&text, ","); place += bits)
        list |= integer_at(&text) << place;
    return list;
}

void settle_constant(struct operand *operand, enum type type) {
    /* An instruction has room for 32 bits, which are the upper ones of a double. Small integers
       have codes of their own, and stay as they are. */
    if (operand->kind == INTEGER && type == F64 && (i64)operand->value > 64)
        operand->value <<= operand->value >> 32 ? 0 : 32;
    if (operand->kind != REAL)
        return;
    operand->kind = INTEGER;
    float value = bits_double(operand->value);
    if (type < U64)
        operand->value = type == F16 || type == HALVES ? float_half(value) : float_bits(value);
}
