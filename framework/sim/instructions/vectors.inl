/* The list that vectors.c reads twice. Each line has a name, the pattern that it serves, how its
 * result is written, how each source is read, and the result for the sources a, b, c and d. */

/* Moves. The bits above a 16-bit result are never read, so it shares the 32-bit operation. */
OPERATION_1(mov_32, "mov pred|b16|b32|u16|u32|s16|s32|f32", u32, u32, a)
OPERATION_1(mov_64, "mov b64|u64|s64|f64", halves, halves, a)
OPERATION_2(pack_64, "mov b64", halves, u32, u32, ((halves){a, b}))
OPERATION_1(unpack_64, "mov b64", two, halves, a)
OPERATION_2(pack_32, "mov b32", u32, u16, u32, a | b << 16)
OPERATION_1(unpack_32, "mov b32", two, u32, ((halves){a, a >> 16}))
OPERATION_3(selp_32, "selp b16|b32|u16|u32|s16|s32|f32", u32, u32, u32, u32, blended(c, a, b))
OPERATION_3(selp_64, "selp b64|u64|s64|f64", halves, halves, halves, u32,
            ((halves){blended(c, a.low, b.low), blended(c, a.high, b.high)}))

/* Integers. */
OPERATION_2(add_32, "add u16|u32|s16|s32", u32, u32, u32, a + b)
OPERATION_2(add_64, "add u64|s64", halves, halves, halves, sum_64(a, b))
OPERATION_2(sub_32, "sub u16|u32|s16|s32", u32, u32, u32, a - b)
OPERATION_2(sub_64, "sub u64|s64", halves, halves, halves, difference_64(a, b))
OPERATION_1(neg_32, "neg s16|s32", u32, u32, -a)
OPERATION_1(neg_64, "neg s64", halves, halves, difference_64((halves){0, 0}, a))
OPERATION_1(abs_32, "abs s32", u32, u32, with_sign(a, a))
OPERATION_2(mul_32, "mul lo u16|u32|s16|s32", u32, u32, u32, (a * b))
OPERATION_2(mul_64, "mul lo u64|s64", u64, u64, u64, (a * b))
OPERATION_3(mad_32, "mad lo u16|u32|s16|s32", u32, u32, u32, u32, (a * b) + c)
OPERATION_3(mad_64, "mad lo u64|s64", u64, u64, u64, u64, (a * b) + c)
OPERATION_2(mul_hi_u32, "mul hi u32", u32, u32, u32, (uint64_t)a *b >> 32)
OPERATION_2(mul_hi_s32, "mul hi s32", u32, s32, s32, (int64_t)a *b >> 32)
OPERATION_2(mul_wide_u16, "mul wide u16", u32, u16, u16, (a * b))
OPERATION_2(mul_wide_s16, "mul wide s16", u32, s16, s16, (a * b))
OPERATION_2(mul_wide_u32, "mul wide u32", halves, u32, u32, ((halves){a * b, (uint64_t)a *b >> 32}))
OPERATION_2(mul_wide_s32, "mul wide s32", halves, s32, s32,
            ((halves){(uint32_t)a * (uint32_t)b, (uint64_t)((int64_t)a *b) >> 32}))
OPERATION_3(mad_wide_u32, "mad wide u32", u64, u32, u32, u64, (uint64_t)a *b + c)
OPERATION_3(mad_wide_s32, "mad wide s32", u64, s32, s32, u64, (int64_t)a *b + c)
OPERATION_2(div_u32, "div u32", u32, u32, u32, quotient(a, b))
OPERATION_2(div_s32, "div s32", u32, u32, u32, signed_quotient(a, b))
OPERATION_2(rem_u32, "rem u32", u32, u32, u32, (a - quotient(a, b) * b) | -(uint32_t)(b == 0))
OPERATION_2(rem_s32, "rem s32", u32, u32, u32,
            (a - signed_quotient(a, b) * b) | -(uint32_t)(b == 0))
OPERATION_2(min_u16, "min u16", u32, u16, u16, LEAST(a, b))
OPERATION_2(max_u16, "max u16", u32, u16, u16, MOST(a, b))
OPERATION_2(min_s16, "min s16", u32, s16, s16, LEAST(a, b))
OPERATION_2(max_s16, "max s16", u32, s16, s16, MOST(a, b))
OPERATION_2(min_u32, "min u32", u32, u32, u32, LEAST(a, b))
OPERATION_2(max_u32, "max u32", u32, u32, u32, MOST(a, b))
OPERATION_2(min_s32, "min s32", u32, s32, s32, LEAST(a, b))
OPERATION_2(max_s32, "max s32", u32, s32, s32, MOST(a, b))
OPERATION_2(min_u64, "min u64", halves, halves, halves, chosen_64(is_less_64(a, b, 0), a, b))
OPERATION_2(max_u64, "max u64", halves, halves, halves, chosen_64(is_less_64(a, b, 0), b, a))
OPERATION_2(min_s64, "min s64", halves, halves, halves, chosen_64(is_less_64(a, b, SIGN), a, b))
OPERATION_2(max_s64, "max s64", halves, halves, halves, chosen_64(is_less_64(a, b, SIGN), b, a))

/* Bits. */
OPERATION_2(and_32, "and pred|b16|b32", u32, u32, u32, (a & b))
OPERATION_2(and_64, "and b64", halves, halves, halves, ((halves){a.low & b.low, a.high &b.high}))
OPERATION_2(or_32, "or pred|b16|b32", u32, u32, u32, (a | b))
OPERATION_2(or_64, "or b64", halves, halves, halves, ((halves){a.low | b.low, a.high | b.high}))
OPERATION_2(xor_32, "xor pred|b16|b32", u32, u32, u32, (a ^ b))
OPERATION_2(xor_64, "xor b64", halves, halves, halves, ((halves){a.low ^ b.low, a.high ^ b.high}))
OPERATION_1(not_32, "not pred|b16|b32", u32, u32, ~a)
OPERATION_1(not_64, "not b64", halves, halves, ((halves){~a.low, ~a.high}))
OPERATION_2(shl_32, "shl b16|b32", u32, u32, u32, shifted_left(a, b))
OPERATION_2(shl_64, "shl b64", halves, halves, u32, shifted_left_64(a, b))
OPERATION_2(shr_u16, "shr b16|u16", u32, u16, u32, shifted_right(a, b))
OPERATION_2(shr_u32, "shr b32|u32", u32, u32, u32, shifted_right(a, b))
OPERATION_2(shr_s16, "shr s16", u32, s16, u32, a >> LEAST(b, 31U))
OPERATION_2(shr_s32, "shr s32", u32, s32, u32, a >> LEAST(b, 31U))
OPERATION_2(shr_u64, "shr b64|u64", halves, halves, u32, shifted_right_64(a, b, 0))
OPERATION_2(shr_s64, "shr s64", halves, halves, u32, shifted_right_64(a, b, sign_fill(a.high)))
OPERATION_3(shf_left, "shf l wrap b32", u32, u32, u32, u32, funnel(a, b, 32 - (c & 31)))
OPERATION_3(shf_right, "shf r wrap b32", u32, u32, u32, u32, funnel(a, b, c & 31))
OPERATION_3(bfe_u32, "bfe u32", u32, u32, u32, u32, shifted_right(a, b & 0xff) & low_mask(c & 0xff))
OPERATION_4(bfi_32, "bfi b32", u32, u32, u32, u32, u32,
            blended(shifted_left(low_mask(d & 0xff), c & 0xff), a << (c & 31), b))
OPERATION_2(bmsk, "bmsk clamp b32", u32, u32, u32, shifted_left(low_mask(b), a))
OPERATION_3(prmt, "prmt b32", u32, u32, u32, u32,
            permuted_byte(a, b, c, 0) | permuted_byte(a, b, c, 1) | permuted_byte(a, b, c, 2) |
                permuted_byte(a, b, c, 3))
OPERATION_1(popc_32, "popc b32", u32, u32, ones(a))
OPERATION_1(clz_32, "clz b32", u32, u32, leading_zeros(a))
OPERATION_1(bfind_u32, "bfind u32", u32, u32, 31 - leading_zeros(a))
OPERATION_1(bfind_shift, "bfind shiftamt u32", u32, u32, leading_zeros(a) | -(uint32_t)(a == 0))
OPERATION_1(brev_32, "brev b32", u32, u32, reversed(a))

/* Comparisons. */
#define ORDERS(type, as, is_less, is_greater)                             \
    OPERATION_2(lt_##type, "setp lt|lo " #type, pred, as, as, is_less)    \
    OPERATION_2(ge_##type, "setp ge|hs " #type, pred, as, as, !(is_less)) \
    OPERATION_2(gt_##type, "setp gt|hi " #type, pred, as, as, is_greater) \
    OPERATION_2(le_##type, "setp le|ls " #type, pred, as, as, !(is_greater))
ORDERS(u16, u16, (a < b), (a > b))
ORDERS(s16, s16, (a < b), (a > b))
ORDERS(u32, u32, (a < b), (a > b))
ORDERS(s32, s32, (a < b), (a > b))
ORDERS(u64, halves, is_less_64(a, b, 0), is_less_64(b, a, 0))
ORDERS(s64, halves, is_less_64(a, b, SIGN), is_less_64(b, a, SIGN))
#undef ORDERS
OPERATION_2(eq_16, "setp eq b16|u16|s16", pred, u16, u16, a == b)
OPERATION_2(eq_32, "setp eq b32|u32|s32", pred, u32, u32, a == b)
OPERATION_2(eq_64, "setp eq b64|u64|s64", pred, halves, halves,
            ((a.low ^ b.low) | (a.high ^ b.high)) == 0)
OPERATION_2(ne_16, "setp ne b16|u16|s16", pred, u16, u16, a != b)
OPERATION_2(ne_32, "setp ne b32|u32|s32", pred, u32, u32, a != b)
OPERATION_2(ne_64, "setp ne b64|u64|s64", pred, halves, halves,
            ((a.low ^ b.low) | (a.high ^ b.high)) != 0)
#define FLOAT_ORDERS(as, type)                                       \
    OPERATION_2(eq_##as, "setp eq " type, pred, as, as, a == b)      \
    OPERATION_2(neu_##as, "setp neu " type, pred, as, as, a != b)    \
    OPERATION_2(lt_##as, "setp lt " type, pred, as, as, (a < b))     \
    OPERATION_2(le_##as, "setp le " type, pred, as, as, a <= b)      \
    OPERATION_2(gt_##as, "setp gt " type, pred, as, as, (a > b))     \
    OPERATION_2(ge_##as, "setp ge " type, pred, as, as, a >= b)      \
    OPERATION_2(geu_##as, "setp geu " type, pred, as, as, !(a < b))  \
    OPERATION_2(gtu_##as, "setp gtu " type, pred, as, as, !(a <= b)) \
    OPERATION_2(leu_##as, "setp leu " type, pred, as, as, !(a > b))  \
    OPERATION_2(ltu_##as, "setp ltu " type, pred, as, as, !(a >= b))
FLOAT_ORDERS(f32, "f32")
FLOAT_ORDERS(ftz, "ftz f32")
FLOAT_ORDERS(f64, "f64")
#undef FLOAT_ORDERS

/* Floats. */
#define FLOATS(as, type, kept)                                                   \
    OPERATION_2(add_##as, "add rn? " type, as, as, as, a + b)                    \
    OPERATION_2(sub_##as, "sub rn? " type, as, as, as, a - b)                    \
    OPERATION_2(mul_##as, "mul rn? " type, as, as, as, kept((a * b), 2 * a * b)) \
    OPERATION_3(fma_##as, "fma|mad rn " type, as, as, as, as,                    \
                kept(fmaf(a, b, c), fmaf(2 * a, b, 2 * c)))                      \
    OPERATION_2(div_##as, "div rn " type, as, as, as, kept(a / b, 2 * a / b))    \
    OPERATION_1(rcp_##as, "rcp rn " type, as, as, 1 / a)                         \
    OPERATION_1(sqrt_##as, "sqrt rn " type, as, as, sqrtf(a))                    \
    OPERATION_1(neg_##as, "neg " type, as, as, -a)                               \
    OPERATION_1(abs_##as, "abs " type, as, as, fabsf(a))                         \
    OPERATION_2(min_##as, "min " type, as, as, as, lesser(a, b))                 \
    OPERATION_2(max_##as, "max " type, as, as, as, greater(a, b))
#define AS_IT_IS(result, doubled) result
FLOATS(f32, "f32", AS_IT_IS)
FLOATS(ftz, "ftz f32", unless_tiny)
#undef AS_IT_IS
#undef FLOATS
OPERATION_2(add_f64, "add rn? f64", u64, f64, f64, passing_nan(a + b, b, a, 0))
OPERATION_2(sub_f64, "sub rn? f64", u64, f64, f64, passing_nan(a - b, b, a, 0))
OPERATION_2(mul_f64, "mul rn? f64", u64, f64, f64, passing_nan((a * b), b, a, 0))
OPERATION_3(fma_f64, "fma|mad rn f64", u64, f64, f64, f64, passing_nan(fma(a, b, c), b, c, a))
OPERATION_2(div_f64, "div rn f64", u64, f64, f64, passing_nan(a / b, a, b, 0))
OPERATION_1(neg_f64, "neg f64", u64, f64, passing_nan(-a, a, 0, 0))
OPERATION_1(abs_f64, "abs f64", u64, f64, passing_nan(fabs(a), a, 0, 0))

/* Conversions. */
OPERATION_1(cut_64, "cvt u32|s32 u64|s64", u32, halves, a.low)
OPERATION_1(keep_32, "cvt u32|s32 u32|s32", u32, u32, a)
OPERATION_1(keep_64, "cvt u64|s64 u64|s64", halves, halves, a)
OPERATION_1(from_u8_to_32, "cvt u16|s16|u32|s32 u8", u32, u8, a)
OPERATION_1(from_32_to_u8, "cvt u8 u32|s32", u32, u8, a)
OPERATION_1(from_s8_to_32, "cvt s16|u32|s32 s8", u32, s8, a)
OPERATION_1(from_32_to_s8, "cvt s8 u32|s32", u32, s8, a)
OPERATION_1(from_u16_to_32, "cvt u32|s32 u16", u32, u16, a)
OPERATION_1(from_32_to_u16, "cvt u16 u32|s32", u32, u16, a)
OPERATION_1(from_s16_to_32, "cvt u32|s32 s16", u32, s16, a)
OPERATION_1(from_32_to_s16, "cvt s16 u32|s32", u32, s16, a)
OPERATION_1(from_u8_to_64, "cvt u64|s64 u8", halves, u8, ((halves){a, 0}))
OPERATION_1(from_u16_to_64, "cvt u64|s64 u16", halves, u16, ((halves){a, 0}))
OPERATION_1(from_u32_to_64, "cvt u64|s64 u32", halves, u32, ((halves){a, 0}))
OPERATION_1(from_s16_to_64, "cvt u64|s64 s16", halves, s16, ((halves){a, sign_fill(a)}))
OPERATION_1(from_s32_to_64, "cvt u64|s64 s32", halves, s32, ((halves){a, sign_fill(a)}))
OPERATION_1(from_64_to_u16, "cvt u16 u64|s64", u32, halves, a.low & 0xffff)
OPERATION_1(from_s32_to_f32, "cvt rn f32 s32", u32, s32, bits_of_float((float)a))
OPERATION_1(from_u32_to_f32, "cvt rn f32 u32", u32, u32, bits_of_float((float)a))
OPERATION_1(from_s16_to_f32, "cvt rn f32 s16", u32, s16, bits_of_float((float)a))
OPERATION_1(from_u16_to_f32, "cvt rn f32 u16", u32, u16, bits_of_float((float)a))
OPERATION_1(from_s32_to_f64, "cvt rn f64 s32", u64, s32, bits_of_double(a))
OPERATION_1(from_u32_to_f64, "cvt rn f64 u32", u64, u32, bits_of_double(a))
OPERATION_1(from_f32_to_s32, "cvt rzi ftz? s32 f32", u32, f32, truncated(a))
OPERATION_1(saturate_f32, "cvt sat f32 f32", f32, f32, saturated(a))
OPERATION_1(from_f32_to_f64, "cvt f64 f32", u64, f32, bits_of_double(a))
OPERATION_1(from_f64_to_f32, "cvt rn f32 f64", u32, f64, bits_of_float((float)a))
OPERATION_1(from_f16_to_f32, "cvt f32 f16", f32, u32, from_f16(a))
OPERATION_1(from_bf16_to_f32, "cvt f32 bf16", u32, u32, a << 16)
OPERATION_1(from_f32_to_f16, "cvt rn f16 f32", u32, f32, to_f16(a))
OPERATION_2(from_f32_to_f16x2, "cvt rn f16x2 f32", u32, f32, f32, to_f16(a) << 16 | to_f16(b))
OPERATION_1(from_f32_to_bf16, "cvt rn bf16 f32", u32, f32, to_bf16(a))
OPERATION_2(from_f32_to_bf16x2, "cvt rn bf16x2 f32", u32, f32, f32, to_bf16(a) << 16 | to_bf16(b))
