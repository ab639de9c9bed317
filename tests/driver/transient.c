/* Faults that affect a single call of a whole run.
 *
 * `transient=KIND:POSITION:FILE` injects KIND into the POSITION-th call to which it applies, counted
 * from 1 over all processes. FILE must exist and holds a zeroed `struct state`. */
#include "driver.h"
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static struct state {
    /* Number of calls to which KIND applies. */
    _Atomic uint64_t call_count;
    /* Independent of the order of calls, so it differs between two runs only if the application
     * received other data, a failed build or a signal. */
    _Atomic uint64_t digest;
} *state;
static char kind[32];
static unsigned long position;

__attribute__((constructor)) static void map_state(void) {
    char path[4096];
    if (!is_enabled("transient")) return;
    if (sscanf(get_setting("transient"), "%31[^:]:%lu:%4095[^\n]", kind, &position, path) != 3) exit(99);
    int file = open(path, O_RDWR);
    state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (state == MAP_FAILED) exit(99);
    close(file);
}

static bool is_triggered(const char *name) { return !strcmp(kind, name) && ++state->call_count == position; }

/* Whether `call` builds a program, or enqueues or waits for a command. */
static bool is_work_call(const char *call) {
    return strstr(call, "Build") || strstr(call, "Enqueue") || strstr(call, "Finish") || strstr(call, "Wait");
}

BEFORE_EACH_CALL("transient", call) {
    if (is_triggered(is_work_call(call) ? "crash" : "other_crash")) {
        state->digest++;
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    return CL_SUCCESS;
}

HOOK("transient", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    if (!is_triggered("failed_build")) return clBuildProgram(program, count, devices, options, notify, user_data);
    state->digest++;
    return CL_BUILD_PROGRAM_FAILURE;
}

HOOK("transient", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    size_t reduced[3], group_size = local ? local[0] : 1;
    if (is_triggered("dropped_launch")) return clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    /* A partial launch omits the last work-groups of dimension 0. */
    if (global[0] > group_size && is_triggered("partial_launch")) {
        global = memcpy(reduced, global, dimensions * sizeof *global);
        reduced[0] -= group_size;
    }
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
}

/* Corrupts the bytes if triggered, and adds their FNV-1a hash to the digest. */
static void receive_bytes(unsigned char *bytes, size_t size) {
    bool corrupts = is_triggered("corrupted_read");
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++) {
        if (corrupts) bytes[i] += 1 + i % 127;
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    state->digest += hash;
}

HOOK("transient", clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
     size_t size, void *host, WAIT_PARAMETERS) {
    cl_int code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host, WAIT_ARGUMENTS);
    if (!code) receive_bytes(host, size);
    return code;
}

/* `drop_alternate_launches=PARITY` drops the even (0) or odd (1) launches of each process. */
HOOK("drop_alternate_launches", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    static atomic_int launch_count;
    if (launch_count++ % 2 == atoi(get_setting("drop_alternate_launches")))
        return clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
}
