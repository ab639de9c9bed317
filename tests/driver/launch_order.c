/* A fault in the ordering of kernel launches, but not of other commands. */
#include "driver.h"

HOOK("launch_without_wait_list", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    cl_int code = clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, event);
    /* Waiting makes the fault observable under any system load. */
    return code || !event ? code : clWaitForEvents(1, event);
}
