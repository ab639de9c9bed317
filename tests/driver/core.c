/* The layers, and the exported entry points that call through them. */
#include "driver.h"
#include <dlfcn.h>

enum { MAX_LAYERS = 16, MAX_HOOKS = 256, APPLICATION = -1 };

static struct layer {
    char *name, *setting;
    bool is_defined;
} layers[MAX_LAYERS];
static int layer_count;

static struct hook {
    const char *entry;
    void *function;
    int layer;
} hooks[MAX_HOOKS];
static int hook_count;

static void *real_library;

/* The layer whose code this thread is running. */
static __thread int caller = APPLICATION;

static void exit_with_error(const char *reason, const char *detail) {
    fprintf(stderr, "test driver: %s: %s\n", reason, detail);
    exit(99);
}

static void parse_layers(void) {
    static char *faults;
    if (faults || !getenv("FAULTS")) return;
    for (char *rest = faults = strdup(getenv("FAULTS")), *item; (item = strsep(&rest, ","));) {
        if (layer_count == MAX_LAYERS - 1) exit_with_error("too many faults", faults);
        char *name = strsep(&item, "=");
        if (*name) layers[layer_count++] = (struct layer){name, item ? item : "", add_prelude(name)};
    }
    if (has_preludes()) layers[layer_count++] = (struct layer){"preludes", "", false};
}

const char *get_setting(const char *name) {
    for (int i = 0; i < layer_count; i++)
        if (!strcmp(layers[i].name, name)) return layers[i].setting;
    return NULL;
}

bool is_enabled(const char *name) { return get_setting(name) != NULL; }

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *match = words; (match = strstr(match, word)); match++)
        if ((match == words || match[-1] == ' ') && (match[length] == ' ' || !match[length])) return true;
    return false;
}

/* A hook that serves several names runs once, in the outermost of their layers. */
void add_hook(const char *names, const char *entry, void *function) {
    parse_layers();
    bool added = false;
    for (int i = 0; i < layer_count; i++) {
        if (!has_word(names, layers[i].name)) continue;
        if (hook_count == MAX_HOOKS) exit_with_error("too many hooks", names);
        if (!added) hooks[hook_count++] = (struct hook){entry, function, i};
        added = layers[i].is_defined = true;
    }
}

__attribute__((constructor(200))) static void initialize(void) {
    for (int i = 0; i < layer_count; i++)
        if (!layers[i].is_defined) exit_with_error("no such fault", layers[i].name);
    const char *path = getenv("REAL_OPENCL");
    real_library = dlopen(path ? path : "libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!real_library) exit_with_error("no real driver", dlerror());
}

static cl_int before_call(const char *entry) {
    cl_int code = CL_SUCCESS;
    if (caller != APPLICATION) return code;
    for (int i = 0; i < hook_count && !code; i++) {
        if (strcmp(hooks[i].entry, "before each call")) continue;
        caller = hooks[i].layer;
        code = ((cl_int(*)(const char *))hooks[i].function)(entry);
        caller = APPLICATION;
    }
    return code;
}

static void after_call(const char *entry, bool returned_event) {
    for (int i = 0; i < hook_count && caller == APPLICATION; i++)
        if (!strcmp(hooks[i].entry, "after each call"))
            ((void (*)(const char *, bool))hooks[i].function)(entry, returned_event);
}

/* Returns the implementation of `entry` in the next layer below `caller`, and makes that layer
 * current. */
static void *enter_next_layer(const char *entry) {
    struct hook next = {entry, NULL, MAX_LAYERS};
    for (int i = 0; i < hook_count; i++)
        if (hooks[i].layer > caller && hooks[i].layer < next.layer && !strcmp(hooks[i].entry, entry))
            next = hooks[i];
    /* A call during the real driver's code comes from one of the application's callbacks. */
    caller = next.function ? next.layer : APPLICATION;
    return next.function ? next.function : dlsym(real_library, entry);
}

cl_int write_info(const void *data, size_t length, INFO_PARAMETERS) {
    if (value && capacity < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

/* EACH(F, a, b, c) is F(a, 3), F(b, 2), F(c, 1). */
#define EACH(F, ...) PASTE_EXPANDED(EACH_, COUNT(__VA_ARGS__))(F, __VA_ARGS__)
#define COUNT(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define EACH_1(F, type) F(type, 1)
#define EACH_2(F, type, ...) F(type, 2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, type, ...) F(type, 3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, type, ...) F(type, 4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, type, ...) F(type, 5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, type, ...) F(type, 6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, type, ...) F(type, 7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, type, ...) F(type, 8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, type, ...) F(type, 9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, type, ...) F(type, 10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, type, ...) F(type, 11), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, type, ...) F(type, 12), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, type, ...) F(type, 13), EACH_12(F, __VA_ARGS__)
#define EACH_14(F, type, ...) F(type, 14), EACH_13(F, __VA_ARGS__)
#define PARAMETER(type, position) type p##position
#define ARGUMENT(type, position) p##position

#define DETECT_EVENT_OUTPUT(type, position) (returned_event |= _Generic(p##position, cl_event *: !!p##position, default: 0))

#define DEFINE(name, error_result, success, ...)                                                   \
    name##_result name(EACH(PARAMETER, __VA_ARGS__)) {                                             \
        cl_int code = before_call(#name);                                                          \
        if (code) return error_result;                                                             \
        int outer_caller = caller;                                                                 \
        name##_result result = ((__typeof__(name) *)enter_next_layer(#name))(EACH(ARGUMENT, __VA_ARGS__)); \
        caller = outer_caller;                                                                     \
        bool returned_event = false;                                                               \
        EACH(DETECT_EVENT_OUTPUT, __VA_ARGS__);                                                    \
        if (success) after_call(#name, returned_event);                                            \
        return result;                                                                             \
    }
#define STATUS(name, ...) DEFINE(name, code, !result, __VA_ARGS__)
#define CREATE(type, name, ...)                                                                    \
    DEFINE(name, (p1 ? *p1 = code : 0, NULL), result, __VA_ARGS__, cl_int *)
#define ADDRESS(name, ...) DEFINE(name, NULL, result, __VA_ARGS__)
#include "entry_points.h"

#define REAL(name) ((__typeof__(name) *)dlsym(real_library, #name))
void clSVMFree(cl_context context, void *pointer) { REAL(clSVMFree)(context, pointer); }
cl_int clUnloadCompiler(void) { return REAL(clUnloadCompiler)(); }
