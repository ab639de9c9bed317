// Makes each check a test of the Khronos CTS's harness. Include this after the harness's headers,
// in one file of the executable. docs/c-abi.md shows the lines to add.
#ifndef CLCHECK_CTS_HPP
#define CLCHECK_CTS_HPP

#include "clcheck.h"

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

// A CTS test is a bare function pointer, so each needs a function of its own. A power of two.
#ifndef CLCHECK_CTS_MOST_TESTS
#define CLCHECK_CTS_MOST_TESTS 8192
#endif

// Define these where the harness has other names for them.
#ifndef CLCHECK_CTS_WIMPY
#define CLCHECK_CTS_WIMPY gWimpyMode
#endif
#ifndef CLCHECK_CTS_LOG
#define CLCHECK_CTS_LOG(text) log_info("%s\n", text)
#endif
#ifndef CLCHECK_CTS_LOOKUP
#define CLCHECK_CTS_LOOKUP nullptr
#endif

namespace clcheck {
namespace cts {
namespace detail {

typedef int (*Function)(_cl_device_id *, _cl_context *, _cl_command_queue *, int);

struct Entry {
    std::string name, tier;
};

// A deque keeps its names in place as it grows, and the harness points to them.
inline std::deque<Entry> &entries() {
    static std::deque<Entry> all;
    return all;
}

inline void give_up(const char *why) {
    std::fprintf(stderr, "clcheck: %s\n", why);
    std::exit(EXIT_FAILURE);
}

inline clcheck_runner *new_runner() {
    clcheck_callbacks callbacks = clcheck_callbacks();
    callbacks.size = sizeof callbacks;
    callbacks.log = [](void *, int, const char *text) { CLCHECK_CTS_LOG(text); };
    callbacks.lookup = CLCHECK_CTS_LOOKUP;
    clcheck_runner *runner = nullptr;
    if (clcheck_runner_new(&callbacks, &runner) != CLCHECK_OK) give_up(clcheck_last_error());
    return runner;
}

} // namespace detail

// The runner behind the tests, for clcheck_runner_set. It is never freed: at exit, the driver may
// be gone already.
inline clcheck_runner *runner() {
    static clcheck_runner *const shared = detail::new_runner();
    return shared;
}

namespace detail {

// Kept out of the thousands of trampolines.
__attribute__((noinline)) inline int run(std::size_t index, _cl_device_id *device) {
    static std::mutex turn;
    std::lock_guard<std::mutex> lock(turn);
    const Entry &entry = entries()[index];
    const bool lowered = CLCHECK_CTS_WIMPY && entry.tier == "full";
    if (clcheck_runner_set(runner(), "tier", lowered ? "standard" : entry.tier.c_str())) {
        CLCHECK_CTS_LOG(clcheck_last_error());
        return CLCHECK_TEST_FAILED;
    }
    return clcheck_runner_test(runner(), entry.name.c_str(), device);
}

template <std::size_t Index>
int trampoline(_cl_device_id *device, _cl_context *, _cl_command_queue *, int) {
    return run(Index, device);
}

template <std::size_t... Index> struct Trampolines {
    typedef Trampolines<Index..., (sizeof...(Index) + Index)...> Doubled;
    static Function at(std::size_t index) {
        static const Function all[] = {trampoline<Index>...};
        return all[index];
    }
};

template <std::size_t Count> struct First {
    typedef typename First<Count / 2>::Type::Doubled Type;
};
template <> struct First<1> {
    typedef Trampolines<0> Type;
};

// Calls `add` with the function and the name of each selected check.
template <class Add> void for_each(const char *selector, const char *tier, Add add) {
    std::vector<std::string> names;
    auto collect = [](void *user, const char *name) {
        static_cast<std::vector<std::string> *>(user)->push_back(name);
    };
    if (clcheck_list(selector, collect, &names) != CLCHECK_OK) give_up(clcheck_last_error());
    for (const std::string &name : names) {
        const std::size_t index = entries().size();
        if (index == CLCHECK_CTS_MOST_TESTS) give_up("define a larger CLCHECK_CTS_MOST_TESTS");
        entries().push_back(Entry{name, tier});
        add(First<CLCHECK_CTS_MOST_TESTS>::Type::at(index), entries().back().name.c_str());
    }
}

// Takes the harness's types from `add_test`, so that this header compiles where there is none.
template <class Registry, class Test, class Version>
void add_to(Registry &registry, void (Registry::*add_test)(Test *, const char *, Version),
            const char *selector, const char *tier) {
    struct Registered : Test {
        Function function;
        Function getFunction() override { return function; }
    };
    static std::deque<Registered> tests;
    for_each(selector, tier, [&](Function function, const char *name) {
        tests.emplace_back();
        tests.back().function = function;
        (registry.*add_test)(&tests.back(), name, Version(1, 0));
    });
}

} // namespace detail

// Adds the selected checks to today's `test_registry`. Wimpy mode lowers "full" to "standard".
template <class Registry>
void add_to(Registry &registry, const char *selector = "*", const char *tier = "full") {
    detail::add_to(registry, &Registry::add_test, selector, tier);
}

// The tests of an older `test_definition` array, followed by the selected checks.
template <class Definition, std::size_t Count>
std::vector<Definition> appended_to(const Definition (&own)[Count], const char *selector = "*",
                                    const char *tier = "full") {
    std::vector<Definition> all(own, own + Count);
    detail::for_each(selector, tier, [&](detail::Function function, const char *name) {
        all.push_back(Definition());
        all.back().func = function;
        all.back().name = name;
    });
    return all;
}

} // namespace cts
} // namespace clcheck
#endif
