/* A C harness. `harness SELECTOR` runs clcheck_test and prints its return value. With no argument
 * it tests the whole ABI on a conformant driver. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clcheck.h>
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL "math.fabs.float.edge"
#define SWEEP "math.pow.float.accuracy"

#define EXPECT(condition)                                                                          \
    if (!(condition)) printf("line %d: %s (%s)\n", __LINE__, #condition, clcheck_last_error()), exit(1)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

struct callback_state {
    clcheck_runner *runner;
    int name_count, build_count, lookup_count, result_count;
    int should_cancel;
    clcheck_code reentry;
    clcheck_result last;
};

static void on_name(void *user, const char *name) { ((struct callback_state *)user)->name_count++; }

static void on_log(void *user, int level, const char *text) {
    ((struct callback_state *)user)->build_count += level == CLCHECK_LOG_DEBUG && !strncmp(text, "built ", 6);
}

static void on_progress(void *user, const char *name, uint64_t done, uint64_t total) {
    struct callback_state *state = user;
    if (state->should_cancel && done > 0 && done < total) clcheck_runner_cancel(state->runner);
}

static void on_result(void *user, const clcheck_result *result) {
    struct callback_state *state = user;
    EXPECT(result->size == sizeof *result && strstr(result->json, result->name));
    state->result_count++;
    state->last = *result;
    state->reentry = clcheck_runner_set(state->runner, "seed", "2");
}

static void *on_lookup(void *user, const char *name) {
    ((struct callback_state *)user)->lookup_count++;
    return dlsym(RTLD_DEFAULT, name);
}

static cl_uint get_reference_counts(void) {
    cl_uint context_count = 0, queue_count = 0;
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &context_count, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint), &queue_count, NULL);
    return 1000 * context_count + queue_count;
}

static void test_host_state_is_preserved(void) {
    fenv_t before, after;
    cl_uint count = get_reference_counts();
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    fegetenv(&before);
    EXPECT(clcheck_test(SWEEP, device, context, queue, 0) == CLCHECK_TEST_PASSED);
    fegetenv(&after);
    EXPECT(fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT));
    EXPECT(fegetexcept() == (FE_INVALID | FE_DIVBYZERO));
#ifdef __x86_64__
    EXPECT(before.__mxcsr == after.__mxcsr);
#endif
    fesetenv(FE_DFL_ENV);
    EXPECT(get_reference_counts() == count);

    typedef void (*function)(void);
    function functions[] = {(function)rint, (function)fmod, (function)fma, (function)sqrt, (function)floor};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        Dl_info symbol_info;
        void *address;
        memcpy(&address, &functions[i], sizeof address);
        EXPECT(dladdr(address, &symbol_info) && strstr(symbol_info.dli_fname, "/libm."));
    }
}

static void test_invalid_arguments(void) {
    clcheck_runner *runner = NULL;
    clcheck_status worst = -1;
    clcheck_callbacks unsized = {0};
    EXPECT(clcheck_test(NULL, device, context, queue, 0) == CLCHECK_TEST_FAILED);
    EXPECT(clcheck_test("no.such", device, context, queue, 0) == CLCHECK_TEST_FAILED);
    EXPECT(clcheck_test(KERNEL, NULL, context, queue, 0) == CLCHECK_TEST_FAILED);
    EXPECT(clcheck_list("math", NULL, NULL) == CLCHECK_NULL_ARGUMENT);
    EXPECT(clcheck_runner_new(NULL, NULL) == CLCHECK_NULL_ARGUMENT);
    EXPECT(clcheck_runner_new(&unsized, &runner) == CLCHECK_BAD_ARGUMENT && !runner);
    EXPECT(clcheck_runner_run(NULL, KERNEL, device, &worst) == CLCHECK_NULL_ARGUMENT);
    EXPECT(clcheck_runner_test(NULL, KERNEL, device) == CLCHECK_TEST_FAILED);
    clcheck_runner_cancel(NULL);
    clcheck_runner_free(NULL);

    EXPECT(clcheck_runner_new(NULL, &runner) == CLCHECK_OK);
    EXPECT(clcheck_runner_set(runner, "tier", "huge") == CLCHECK_BAD_ARGUMENT);
    EXPECT(strstr(clcheck_last_error(), "smoke"));
    EXPECT(clcheck_runner_set(runner, "colour", "red") == CLCHECK_BAD_ARGUMENT);
    EXPECT(clcheck_runner_set(runner, "tier", NULL) == CLCHECK_NULL_ARGUMENT);
    EXPECT(clcheck_runner_run(runner, "\xff", device, &worst) == CLCHECK_BAD_ARGUMENT && worst == -1);
    clcheck_runner_free(runner);
}

static void test_runner_caching_and_callbacks(void) {
    struct callback_state state = {0};
    clcheck_status worst = -1;
    clcheck_callbacks callbacks = {sizeof callbacks, &state, on_log, on_progress, on_result, on_lookup};
    EXPECT(clcheck_list("math.pow.float", on_name, &state) == CLCHECK_OK && state.name_count >= 4);
    EXPECT(clcheck_runner_new(&callbacks, &state.runner) == CLCHECK_OK);
    EXPECT(!clcheck_runner_set(state.runner, "widths", "1"));
    EXPECT(!clcheck_runner_set(state.runner, "log-level", "debug"));

    EXPECT(!clcheck_runner_run(state.runner, SWEEP, device, &worst) && worst == CLCHECK_PASS);
    EXPECT(state.result_count == 1 && state.last.inputs > 1000 && state.last.max_ulp > 0.4);
    EXPECT(state.build_count && state.lookup_count && state.reentry == CLCHECK_BUSY);
    state.build_count = 0;
    EXPECT(clcheck_runner_test(state.runner, SWEEP, device) == CLCHECK_TEST_PASSED && !state.build_count);

    state.should_cancel = 1;
    EXPECT(!clcheck_runner_set(state.runner, "samples", "1000000000000"));
    EXPECT(clcheck_runner_run(state.runner, SWEEP, device, NULL) == CLCHECK_CANCELLED);
    EXPECT(state.result_count == 2);
    clcheck_runner_free(state.runner);
}

static void test_oracle_without_device(void) {
    float x[] = {3, -4, 0x1p-149f}, y[] = {2, 0.5f, 1}, actual[3];
    const void *operands[] = {x, y}, *results[] = {actual}, *incomplete[] = {x, NULL};
    void *outputs[] = {actual};
    clcheck_judgement judgement = {sizeof judgement, 0, 0, 0};
    clcheck_oracle *strict, *flushing;
    EXPECT(clcheck_oracle_new("math.pow", 1, 0, &strict) == CLCHECK_BAD_ARGUMENT);
    EXPECT(clcheck_oracle_new("math.pow.float", 5, 0, &strict) == CLCHECK_BAD_ARGUMENT);
    EXPECT(clcheck_oracle_new("math.pow.float", 1, 64, &strict) == CLCHECK_BAD_ARGUMENT);
    EXPECT(!clcheck_oracle_new("math.pow.float", 1, 0, &strict));
    EXPECT(!clcheck_oracle_new("math.pow.float", 4, CLCHECK_FLUSH_TO_ZERO, &flushing));
    EXPECT(!strcmp(clcheck_oracle_signature(strict), "float,float->float"));

    EXPECT(!clcheck_oracle_reference(strict, operands, outputs, 3));
    EXPECT(actual[0] == 9 && isnan(actual[1]) && actual[2] == 0x1p-149f);
    actual[0] = 9 + 3 * 0x1p-20f;
    actual[2] = 0;
    EXPECT(!clcheck_oracle_judge(flushing, operands, results, 3, &judgement));
    EXPECT(judgement.first_wrong == 3 && judgement.max_ulp == 3 && judgement.worst == 0);
    actual[1] = 2;
    EXPECT(!clcheck_oracle_judge(strict, operands, results, 3, &judgement) && judgement.first_wrong == 1);
    EXPECT(clcheck_oracle_judge(strict, incomplete, results, 3, &judgement) == CLCHECK_NULL_ARGUMENT);
    EXPECT(clcheck_oracle_judge(strict, operands, results, SIZE_MAX, &judgement) == CLCHECK_BAD_ARGUMENT);
    clcheck_oracle_free(strict);
    clcheck_oracle_free(flushing);
}

static void *run_thread_tests(void *runner) {
    EXPECT(clcheck_test("buffer.copy_rect", device, NULL, NULL, 0) == CLCHECK_TEST_PASSED);
    EXPECT(clcheck_runner_test(runner, KERNEL, device) == CLCHECK_TEST_PASSED);
    return NULL;
}

static void test_runner_shared_by_threads(void) {
    /* Simulates an older version of the struct, which ends after `log`. */
    struct callback_state state = {0};
    clcheck_callbacks older = {offsetof(clcheck_callbacks, progress), &state, on_log, NULL, on_result, NULL};
    pthread_t threads[4];
    EXPECT(!clcheck_runner_new(&older, &state.runner) && !clcheck_runner_set(state.runner, "widths", "1"));
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, run_thread_tests, state.runner);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    EXPECT(!state.result_count);
    clcheck_runner_free(state.runner);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    EXPECT(clcheck_abi_version() == CLCHECK_ABI_VERSION);
    EXPECT(!clGetPlatformIDs(1, &platform, NULL));
    EXPECT(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    EXPECT(queue);
    if (argc > 1) {
        printf("clcheck_test returned %d\n", clcheck_test(argv[1], device, context, queue, 0));
    } else {
        test_host_state_is_preserved();
        test_invalid_arguments();
        test_runner_caching_and_callbacks();
        test_runner_shared_by_threads();
        test_oracle_without_device();
        puts("all ABI tests passed");
    }
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
