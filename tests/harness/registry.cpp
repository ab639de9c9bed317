// A C++ harness with the two test registration styles of the CTS. It runs every test and prints
// its name and return value. With any argument it is in wimpy mode.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cstdio>
#include <vector>

#define log_info std::printf
static bool gWimpyMode;

struct Version {
    Version(int = 0, int = 0) {}
};
typedef int (*test_function_pointer)(cl_device_id, cl_context, cl_command_queue, int);
struct test_definition {
    test_function_pointer func;
    const char *name;
    Version min_version;
};
struct test {
    virtual test_function_pointer getFunction() = 0;
};
struct test_registry {
    std::vector<test_definition> tests;
    void add_test(test *added, const char *name, Version version) {
        tests.push_back({added->getFunction(), name, version});
    }
};

#include <clcheck_cts.hpp>
#include <cstdlib>

static int test_own(cl_device_id, cl_context, cl_command_queue, int) { return 0; }

int main(int argc, char **) {
    gWimpyMode = argc > 1;
    test_registry all_checks, registry;
    clcheck::cts::add_to(registry, "math.pow.float.accuracy");
    const test_definition own[] = {{test_own, "own", Version()}};
    for (const test_definition &older : clcheck::cts::appended_to(own, "math.fabs.float.edge", "smoke"))
        registry.tests.push_back(older);
    if (const char *path = std::getenv("KERNEL_TESTS")) clcheck::cts::add_to(registry, path);
    clcheck::cts::add_to(all_checks);
    std::printf("%zu tests in all\n", all_checks.tests.size());

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    clcheck_runner_set(clcheck::cts::runner(), "widths", "1");
    for (const test_definition &definition : registry.tests)
        std::printf("%s returned %d\n", definition.name, definition.func(device, nullptr, nullptr, 0));
}
