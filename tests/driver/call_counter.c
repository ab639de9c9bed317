/* Counts calls and object references, and prints both at exit. As the outermost layer, it also
 * counts a release that an inner layer fails. Objects from calls that create several are not
 * counted. */
#include "driver.h"
#include <stdatomic.h>

static atomic_int call_count, reference_count;

static bool is_counted_call(const char *call, const char *verb) {
    return !strncmp(call, verb, strlen(verb)) && !strstr(call, "Device");
}

BEFORE_EACH_CALL("call_counter", call) {
    call_count++;
    reference_count -= is_counted_call(call, "clRelease");
    return CL_SUCCESS;
}

AFTER_EACH_CALL("call_counter", call, returned_event) {
    reference_count += returned_event + is_counted_call(call, "clCreate") + is_counted_call(call, "clRetain");
}

__attribute__((destructor)) static void print_counts(void) {
    if (is_enabled("call_counter")) printf("call_counter: %d calls, %d references left\n", call_count, reference_count);
}
