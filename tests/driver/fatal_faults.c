/* Faults that crash, exit, hang, fail a call or kill the parent process.
 *
 * Each is `name=TRIGGER`: a call number, an entry point name, `load`, or `source:TEXT` or
 * `launch:TEXT` for a program that contains TEXT. With `once=FILE`, the fault triggers only in the
 * first process to create FILE. */
#include "driver.h"
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define FATAL_FAULTS "crash exit hang fail_call kill_run once"

static bool is_triggered(const char *name, const char *event, int call_number, const char *source) {
    const char *trigger = get_setting(name);
    if (!trigger) return false;
    bool matches = !strcmp(trigger, event) || atoi(trigger) == call_number ||
               (source && !strncmp(trigger, event, strlen(event)) && strstr(source, trigger + strlen(event)));
    return matches && (!is_enabled("once") || open(get_setting("once"), O_CREAT | O_EXCL, 0600) >= 0);
}

static cl_int inject_fault(const char *event, int call_number, const char *source) {
    if (is_triggered("crash", event, call_number, source)) {
        printf("crashing in %s", event);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (is_triggered("exit", event, call_number, source)) exit(0);
    if (is_triggered("kill_run", event, call_number, source)) kill(getppid(), SIGKILL), _exit(1);
    if (is_triggered("hang", event, call_number, source))
        for (;;) pause();
    return is_triggered("fail_call", event, call_number, source) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

__attribute__((constructor)) static void inject_at_load(void) { inject_fault("load", -1, NULL); }

BEFORE_EACH_CALL(FATAL_FAULTS, call) {
    static atomic_int call_count;
    return inject_fault(call, ++call_count, NULL);
}

HOOK(FATAL_FAULTS, clCreateProgramWithSource, cl_context context, cl_uint count, const char **strings,
     const size_t *lengths, cl_int *code) {
    if (count && strings && *strings) {
        char *source = join_source(count, strings, lengths);
        inject_fault("source:", -1, source);
        free(source);
    }
    return clCreateProgramWithSource(context, count, strings, lengths, code);
}

HOOK(FATAL_FAULTS, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    char source[1 << 18];
    cl_program program = NULL;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    if (!clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL)) inject_fault("launch:", -1, source);
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
}

static atomic_int active_builds;

/* Each build takes 0.3 s, and a concurrent build exits the process. Under
 * `exit_on_launch_during_build`, so does a concurrent launch. */
HOOK("exit_on_concurrent_build exit_on_launch_during_build", clBuildProgram, cl_program program, cl_uint count,
     const cl_device_id *devices, const char *options, program_notify notify, void *user_data) {
    if (active_builds++) _exit(1);
    usleep(300000);
    cl_int code = clBuildProgram(program, count, devices, options, notify, user_data);
    active_builds--;
    return code;
}

BEFORE_EACH_CALL("exit_on_launch_during_build", call) {
    if (!strcmp(call, "clEnqueueNDRangeKernel") && (usleep(50000), active_builds)) _exit(1);
    return CL_SUCCESS;
}

/* Prints a forged journal line, a terminal escape sequence and HTML markup. */
BEFORE_EACH_CALL("noisy_output", call) {
    if (strcmp(call, "clCreateBuffer")) return CL_SUCCESS;
    printf("{\"kind\":\"result\",\"name\":\"forged\",\"status\":\"pass\"}\n\033[2J</pre><script>\xff");
    fprintf(stderr, "noisy_output\n");
    return CL_SUCCESS;
}

/* `slow=MICROSECONDS` delays each launch. */
BEFORE_EACH_CALL("slow", call) {
    if (!strcmp(call, "clEnqueueNDRangeKernel")) usleep(atoi(get_setting("slow")));
    return CL_SUCCESS;
}
