/* clcheck inside a C or C++ test harness. docs/c-abi.md has the conventions and examples.
 *
 * No function forks, exits, installs a signal handler or lets a panic out. Each leaves the calling
 * thread's floating-point state as it was. Strings are UTF-8, and are copied if they are kept. */
#ifndef CLCHECK_H
#define CLCHECK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What cl_device_id, cl_context and cl_command_queue point to. */
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;

/* Rises when functions or struct members are added. None is ever changed or removed. */
#define CLCHECK_ABI_VERSION 1
uint32_t clcheck_abi_version(void);

/* The status of a call. Outputs are written only on CLCHECK_OK. */
typedef int clcheck_code;
#define CLCHECK_OK 0
#define CLCHECK_NULL_ARGUMENT 1
#define CLCHECK_BAD_ARGUMENT 2
#define CLCHECK_NO_DEVICE 3
#define CLCHECK_CANCELLED 4
#define CLCHECK_BUSY 5  /* called from inside a callback */
#define CLCHECK_PANIC 6 /* a bug in clcheck itself */

/* Why this thread's latest failed call failed. Valid until its next call; never null. */
const char *clcheck_last_error(void);

/* What a CTS test returns. */
#define CLCHECK_TEST_PASSED 0
#define CLCHECK_TEST_FAILED 1
#define CLCHECK_TEST_SKIPPED (-100)

/* Runs the selected checks at the default tier, in the caller's context, and prints their results.
 * A warning passes; a bad argument fails. The context may be null. The checks use an in-order queue
 * of their own, so `queue` and `num_elements` are ignored. */
int clcheck_test(const char *selector, struct _cl_device_id *device, struct _cl_context *context,
                 struct _cl_command_queue *queue, int num_elements);

/* Calls `each` with the name of every selected check, in order. A null selector selects all.
 * The name is valid during the callback. A selector may be the path of kernel test files, whose
 * listed names are selectors from then on. */
clcheck_code clcheck_list(const char *selector, void (*each)(void *user, const char *name),
                          void *user);

/* How a check ended. */
typedef int clcheck_status;
#define CLCHECK_SKIP 0
#define CLCHECK_PASS 1
#define CLCHECK_WARN 2
#define CLCHECK_FAIL 3

#define CLCHECK_LOG_ERROR 0
#define CLCHECK_LOG_WARN 1
#define CLCHECK_LOG_INFO 2
#define CLCHECK_LOG_DEBUG 3
#define CLCHECK_LOG_TRACE 4

/* Valid during the callback. Later versions add members at the end. */
typedef struct clcheck_result {
    size_t size;
    const char *name;
    clcheck_status status;
    const char *message; /* the reason, unless it passed */
    double seconds;
    uint64_t inputs;  /* verified at each width */
    double max_ulp;   /* negative where the check measures none */
    const char *json; /* all of it, with each failure, as a line of results.jsonl */
} clcheck_result;

/* Set `size` to sizeof(clcheck_callbacks). Any function may be null. They are called from any
 * thread, one at a time, and may call no function on a runner but clcheck_runner_cancel. */
typedef struct clcheck_callbacks {
    size_t size;
    void *user;
    /* Results as text, and log messages. Without it they go to standard output. */
    void (*log)(void *user, int level, const char *text);
    /* `total` is 0 where a check has no inputs to count. */
    void (*progress)(void *user, const char *name, uint64_t done, uint64_t total);
    void (*result)(void *user, const clcheck_result *result);
    /* The OpenCL function of that name, or null. Without it, the library in the process is used. */
    void *(*lookup)(void *user, const char *name);
} clcheck_callbacks;

/* Keeps options and, in a context of its own, built programs. Calls on one runner are serialized. */
typedef struct clcheck_runner clcheck_runner;

/* `callbacks` may be null, and is copied. Free the runner before closing the OpenCL library. */
clcheck_code clcheck_runner_new(const clcheck_callbacks *callbacks, clcheck_runner **runner);

/* No call may be using the runner. Null is ignored. */
void clcheck_runner_free(clcheck_runner *runner);

/* Sets an option of `clcheck run`, by its name without the dashes: "tier", "seed", "widths",
 * "jobs", "max-memory" and so on. "exact" takes "true" or "false". */
clcheck_code clcheck_runner_set(clcheck_runner *runner, const char *name, const char *value);

/* Runs the selected checks, and gives the worst of their statuses. `worst` may be null. */
clcheck_code clcheck_runner_run(clcheck_runner *runner, const char *selector,
                                struct _cl_device_id *device, clcheck_status *worst);

/* As clcheck_runner_run, but logs any error and returns what a CTS test does. */
int clcheck_runner_test(clcheck_runner *runner, const char *selector, struct _cl_device_id *device);

/* Makes the run in progress, if there is one, return CLCHECK_CANCELLED soon. Safe from any thread,
 * from a callback and from a signal handler. */
void clcheck_runner_cancel(const clcheck_runner *runner);

/* What the specification accepts from one function. It needs no device, and threads may share it. */
typedef struct clcheck_oracle clcheck_oracle;

/* Bits of `float_mode`, which describes the device whose results are verified. */
#define CLCHECK_EMBEDDED_PROFILE 1
#define CLCHECK_FLUSH_TO_ZERO 2
#define CLCHECK_ROUND_TO_ZERO 4

/* `function` is a name such as "math.pow.float". `width` is the kernel's vector width, on which the
 * results of relational functions and the operands of geometric ones depend. */
clcheck_code clcheck_oracle_new(const char *function, unsigned width, unsigned float_mode,
                                clcheck_oracle **oracle);

/* No call may be using the oracle. Null is ignored. */
void clcheck_oracle_free(clcheck_oracle *oracle);

/* The types of the arrays below, such as "float,int->float". Valid as long as the oracle. */
const char *clcheck_oracle_signature(const clcheck_oracle *oracle);

/* `operands` and `results` have an array of `count` scalars for each type of the signature.
 * Writes the correctly rounded results, and zero where the specification defines no unique value. */
clcheck_code clcheck_oracle_reference(const clcheck_oracle *oracle, const void *const *operands,
                                      void *const *results, size_t count);

/* Set `size` to sizeof(clcheck_judgement) before the call. */
typedef struct clcheck_judgement {
    size_t size;
    size_t first_wrong; /* the index of the first wrong result, or `count` if there is none */
    double max_ulp;     /* of the results up to about first_wrong; negative where none is measured */
    size_t worst;       /* the index of that error */
} clcheck_judgement;

clcheck_code clcheck_oracle_judge(const clcheck_oracle *oracle, const void *const *operands,
                                  const void *const *results, size_t count,
                                  clcheck_judgement *judgement);

#ifdef __cplusplus
}
#endif
#endif
