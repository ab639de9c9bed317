/* Subnormal floats become zeros of their sign. */
#define flushed(x) (fabs(x) < FLT_MIN ? (x) * 0.0f : (x))
#define FLUSHED_LOAD(type, offset) flushed(LOAD(type, offset))
#define FLUSHED_LOAD3(type, offset) flushed(LOAD3(type, offset))
