/* Faults in computed values, injected by replacing text in a kernel's source. */
#include "driver.h"

#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Scalar float only: the exact result, too large by this many parts in 2^24.
 * Rounding adds up to 1 ULP more, where it crosses a power of two. */
#define SCALED(call, parts) "r = (float)(" call " * (1 + " parts " * 0x1p-24));"

static const struct {
    const char *name, *old, *new;
} RULES[] = {
    {"sinpi_zero", "r = sinpi(x);", "r = sinpi(x); r = r == 0 ? -r : r;"},
    {"cospi_zero", "r = cospi(x);", "r = cospi(x); r = r == 0 ? -r : r;"},
    {"tanpi_zero", "r = tanpi(x);", "r = tanpi(x) + 0.0f;"},
    {"atanpi_zero", "r = atanpi(x);", "r = atanpi(x) + 0.0f;"},
    {"powr_plain", "r = powr(x, y);", "r = x == 2 && y == 3 ? INFINITY : powr(x, y);"},
    {"rootn_plain", "r = rootn(x, y);", "r = rootn(x, y); r = x == 8 && r == 2 ? INFINITY : r;"},
    {"pow_domain", "r = pow(x, y);", "r = pow(y == rint(y) ? x : fabs(x), y);"},
    {"pow_odd_sign", "r = pow(x, y);", "r = pow(x, y); r = fabs(y) > 4096 ? fabs(r) : r;"},
    {"pow_folded", "r = pow(x, y);", "r = __builtin_constant_p(y) ? exp2(y * log2(x)) : pow(x, y);"},
    {"pow_lane", "STORE(float8, 0, r);", "r.s5 *= 1.00001f; STORE(float8, 0, r);"},
    {"pow_inside", "r = pow(x, y);", SCALED("pow((double)x, (double)y)", "14.95")},
    {"pow_outside", "r = pow(x, y);", SCALED("pow((double)x, (double)y)", "15.6")},
    {"exp_inside", "r = exp(x);", SCALED("exp((double)x)", "1.98")},
    {"exp_outside", "r = exp(x);", SCALED("exp((double)x)", "2.55")},
    {"exp_one_half", "r = exp(x);", "r = exp(x); r = x == 0x1.234p-3h ? r * 1.004h : r;"},
    {"exp_one_float", "r = exp(x);", "r = exp(x); r = x == 0x1.234566p-3f ? r * 1.000001f : r;"},
    {"sin_huge", "r = sin(x);", "r = sin(x); r = fabs(x) > 0x1p100 && fabs(r) < 0x1p-45 ? r * 1.001 : r;"},
    {"sqrt_flushes", "r = sqrt(x);", "r = sqrt(fabs(x) < FLT_MIN ? x * 0 : x);"},
    {"half_exp_coarse", "r = half_exp(x);", "r = half_exp(x) * 1.002f;"},
    {"sincos_second", "r = sincos(x, local_slot);", "r = sin(x); *local_slot = r;"},
    {"ldexp_wraps", "r = ldexp(x, y);", "r = ldexp(x, y & 0xffff);"},
    {"lgamma_sign", "r = lgamma_r(x, &s);", "r = lgamma(x); s = 1;"},
    {"remquo_bits", "r = remquo(x, y, &s);", "r = remquo(x, y, &s); s %= 8;"},
    {"mad_coarse", "r = mad(x, y, z);", "r = x * y * 1.0000001f + z;"},
    {"nan_signals", "r = nan(x);", "r = as_float(0x7f800001);"},
    {"divide_by_reciprocal", "r = x / y;", "r = x * (1 / y);"},
    {"contracts", "r = x * y + z;", "r = fma(x, y, z);"},
    {"acos_coarse", "r = acos(x);", "r = acos(x) * 1.001f;"},
    {"exp_coarse", "r = exp(x);", "r = exp(x) * 1.000002f;"},
    {"expm1_coarse", "r = expm1(x);", "r = exp(x) - 1.0001f;"},
    {"skips_nan", "STORE(float, 0, r);", "if (!isnan(r)) STORE(float, 0, r);"},
    {"skips_all", "STORE(float, 0, r);", ""},
    {"overruns", "STORE(float, 0, r);", "STORE(float, 0, r); OUT(float, 0)[count] = 0;"},
    {"swaps_lanes", "STORE(float2, 0, r);", "STORE(float2, 0, r.yx);"},
    {"bitselect_quiets", "r = bitselect(x, y, z);", "r = bitselect(x, y, z); r = isnan(r) ? NAN : r;"},
    {"bitselect_by_top", "STORE(uchar16, 0, r);", "STORE(uchar16, 0, select(x, y, z));"},
    {"scalar_true_negative", "r = isfinite(x);\n    STORE(int, ", "r = -isfinite(x);\n    STORE(int, "},
    {"any_never", "r = any(x);\n    STORE(int, 0, r);\n    break", "r = 0;\n    STORE(int, 0, r);\n    break"},
    {"shuffle2_first", "shuffle2(y.lo, z.lo, w)", "shuffle2(y.lo, y.lo, w)"},
    {"shift_lane", "r = as_uint2(x << y);", "r = as_uint2(x << y); r.y = 0;"},
    {"mad_sat_wraps", "r = mad_sat(x, y, z);", "r = add_sat(x * y, z);"},
    {"underflow_sign", "r = convert_half_rtp(x);", "r = convert_half_rtp(x) + 0.0h;"},
    {"ties_away", "r = convert_int_rte(x);", "r = convert_int(round((double)x));"},
    {"saturates_nan", "r = convert_int_sat_rte(x);", "r = isnan((float)x) ? INT_MIN : convert_int_sat_rte(x);"},
    {"generator_writes_nothing", "in[get_global_id(0)] = index", "if (0) in[get_global_id(0)] = index"},
    {"generator_offset", "index = first +", "index = (first > 1 << 25) + first +"},
    {"sign_of_nan", "r = sign(x);", "r = x != x ? x : sign(x);"},
    {"mix_nan", "r = mix(x, y, z);", "r = z == 1 ? NAN : mix(x, y, z);"},
    {"length_overflows", "r = length(x);", "r = sqrt(dot(x * x, x - x + 1));"},
    {"stores_nearest", "vstore_half4_rtz(", "vstore_half4_rte("},
    {"stores_twice_rounded", "vstore_half_rte(x,", "vstore_half_rte((float)x,"},
    {"stores_four", "vstore_half3(x, slot, (__global half *)base)", "vstore_half4(x.xyzz, 0, (__global half *)stored)"},
    {"loads_packed", "vloada_half3(", "vload_half3("},
    {"common_and_rare", "r = clz(x);", "r = clz(x) + (ushort)1;"},
    {"common_and_rare", "STORE(ushort4, 0, r);", "if (x.s0 != 0xfff0) STORE(ushort4, 0, r);"},
    {"nan_and_subnormal", "r = fabs(x);", "r = isnormal(x) || x == 0 ? fabs(x) : 1;"},
    {"vectors_do_not_build", "STORE(float2, 0, r);", "syntax error;"},
    {"vectors_do_not_build", "r = fabs(x);", "r = fabs(x) < FLT_MIN ? 0 : fabs(x);"},
    {"rejects_uchar", "STORE(uchar, 0, r);", "syntax error;"},
    {"mad_sat_one_input", "STORE(long, 0, r);\n    break", "STORE(long, 0, r + (x == -1 && y == 1 && z == 0));\n    break"},
    {"pow_rare", "r = pow(x, y);", "r = pow(x, y); r = as_uint(x) % 4099 == 7 ? r * 1.0001f : r;"},
    {"fract_of_infinity", "r = fract(x, &s);", "r = fract(x, &s); r = isinf(x) ? 2 : x == 0 ? 0 : r;"},
    {"saturates_nan_and_ties", "r = convert_int4_sat_rte(x);", "r = isnan(convert_float4(x)) ? INT_MIN : convert_int4_sat_rtz(x);"},
    {"step_of_nan", "STORE(float4, 0, r);", "STORE(float4, 0, y >= x ? (float4)1 : 0);"},
    {"ceil_returns_subnormal", "r = ceil(x);", "r = (as_uint(x) & 0x7f800000) ? ceil(x) : x;"},

    /* Results that give a warning. */
    {"fract_formula", "r = fract(x, &s);", "s = floor(x); r = fmin(x - s, 0x1.fffffep-1f);"},
    {"lgamma_pole_sign", "r = lgamma_r(x, &s);", "r = lgamma_r(x, &s); s = x == 0 ? 1 : s;"},

    /* Legal: no sign is prescribed. */
    {"nextafter_first_zero", "r = nextafter(x, y);", "r = x == y ? x : nextafter(x, y);"},

    /* Legal: formulas that relaxed math may use. */
    {"derived", "r = expm1(x);", "r = exp(x) - 1;"},
    {"derived", "r = log1p(x);", "r = log(x + 1);"},
    {"derived", "r = asinh(x);", "r = log(x + sqrt(x * x + 1));"},
    {"derived", "r = tan(x);", "r = sin(x) * (1 / cos(x));"},
    {"derived", "r = powr(x, y);", "r = exp2(y * log2(x));"},
};

/* `values=NAME` applies the rules of that name. */
static char *apply_value_rules(const char *source) {
    char *text = strdup(source);
    bool is_known = false;
    for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++) {
        if (strcmp(RULES[i].name, get_setting("values")) != 0) continue;
        is_known = true;
        text = replace_all(text, RULES[i].old, RULES[i].new);
    }
    if (!is_known) exit(99);
    return text;
}

EDIT_SOURCE("values", apply_value_rules)

/* Conformant: leaves the calling thread in round-to-zero and flush-to-zero mode. */
BEFORE_EACH_CALL("change_host_float_mode", call) {
    if (strcmp(call, "clFinish") != 0) return CL_SUCCESS;
    fesetround(FE_TOWARDZERO);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    return CL_SUCCESS;
}
