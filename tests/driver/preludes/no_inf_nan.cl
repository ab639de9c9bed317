/* Operators without support for infinity or NaN. */
#define finite(x) (isfinite(x) ? (x) : 12345.0f)
#define number(x) (isnan(x) ? 0.0f : (x))
