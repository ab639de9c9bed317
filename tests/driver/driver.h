/* An OpenCL library that wraps a real one to inject faults or to emulate unusual conformant devices
 * (device profiles).
 *
 *     cc -shared -fPIC tests/driver/[a-z]*.c -o faults.so
 *     FAULTS=drop_launches clcheck run --library ./faults.so
 *
 * FAULTS is a comma-separated list of `name` or `name=setting`. Each is a layer over the real
 * driver, outermost first. A name is defined by hooks in any C file of this directory, by
 * preludes/NAME.cl (prepended to every OpenCL C source), or by both. */
#ifndef DRIVER_H
#define DRIVER_H

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_platform.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
/* Protected visibility binds this library's calls to its own entry points, not to another loaded
 * library's. */
#pragma GCC visibility push(protected)
#include <CL/cl.h>
#pragma GCC visibility pop

#pragma GCC visibility push(hidden)

typedef void (*context_notify)(const char *, const void *, size_t, void *);
typedef void (*context_destructor)(cl_context, void *);
typedef void (*memory_notify)(cl_mem, void *);
typedef void (*program_notify)(cl_program, void *);
typedef void (*event_notify)(cl_event, cl_int, void *);
typedef void (*svm_free)(cl_command_queue, cl_uint, void **, void *);
typedef void (*native_function)(void *);

#define STATUS(name, ...) typedef cl_int name##_result;
#define CREATE(type, name, ...) typedef type name##_result;
#define ADDRESS(name, ...) typedef void *name##_result;
#include "entry_points.h"
#undef STATUS
#undef CREATE
#undef ADDRESS

/* Replaces an entry point while one of `names` (separated by spaces) is enabled. Any OpenCL call
 * that the body makes goes to the layers below, so it forwards by calling the entry point itself:
 *
 *     HOOK("finish_twice", clFinish, cl_command_queue queue) {
 *         clFinish(queue);
 *         return clFinish(queue);
 *     }
 */
#define HOOK(names, entry, ...)                                                                    \
    static __typeof__(entry) UNIQUE(entry);                                                        \
    REGISTER(names, #entry, UNIQUE(entry))                                                         \
    static entry##_result UNIQUE(entry)(__VA_ARGS__)

/* Runs before each call from the application. A code other than CL_SUCCESS fails the call. */
#define BEFORE_EACH_CALL(names, call)                                                              \
    static cl_int UNIQUE(before)(const char *);                                                    \
    REGISTER(names, "before each call", UNIQUE(before))                                            \
    static cl_int UNIQUE(before)(const char *call)

/* Runs after each successful call from the application. */
#define AFTER_EACH_CALL(names, call, returned_event)                                               \
    static void UNIQUE(after)(const char *, bool);                                                 \
    REGISTER(names, "after each call", UNIQUE(after))                                              \
    static void UNIQUE(after)(const char *call, bool returned_event)

bool is_enabled(const char *name);

/* Returns the text after `name=`: empty if there is none, NULL if `name` is not enabled. */
const char *get_setting(const char *name);

/* The last three parameters of every clGet*Info, and macros that return a value through them. */
#define INFO_PARAMETERS size_t capacity, void *value, size_t *size
#define INFO_ARGUMENTS capacity, value, size
#define WRITE_INFO(type, ...) write_info(&(type){__VA_ARGS__}, sizeof(type), INFO_ARGUMENTS)
#define WRITE_INFO_STRING(text) write_info(text, strlen(text) + 1, INFO_ARGUMENTS)
cl_int write_info(const void *data, size_t length, INFO_PARAMETERS);

/* The last three parameters of most commands. */
#define WAIT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define WAIT_ARGUMENTS wait_count, wait_list, event

/* Concatenates the strings of clCreateProgramWithSource. The caller frees the result. */
char *join_source(cl_uint count, const char **strings, const size_t *lengths);

/* Passes each OpenCL C source through `edit`, which returns a heap-allocated string. */
#define EDIT_SOURCE(names, edit)                                                                   \
    HOOK(names, clCreateProgramWithSource, cl_context context, cl_uint count,                      \
         const char **strings, const size_t *lengths, cl_int *code) {                              \
        return create_edited_program(edit, context, count, strings, lengths, code);                \
    }

/* Frees `text`, and returns a copy with each `old` replaced by `new`. */
char *replace_all(char *text, const char *old, const char *new);

/* Implementation details of the macros above. */
cl_program create_edited_program(char *(*edit)(const char *), cl_context context, cl_uint count,
                         const char **strings, const size_t *lengths, cl_int *code);
bool add_prelude(const char *name);
bool has_preludes(void);
void add_hook(const char *names, const char *entry, void *function);

#define PASTE(a, b) a##b
#define PASTE_EXPANDED(a, b) PASTE(a, b)
#define UNIQUE(stem) PASTE_EXPANDED(stem##_at_line_, __LINE__)
#define REGISTER(names, entry, function)                                                           \
    __attribute__((constructor(101))) static void UNIQUE(add)(void) {                              \
        add_hook(names, entry, (void *)function);                                                  \
    }

#pragma GCC visibility pop
#endif
