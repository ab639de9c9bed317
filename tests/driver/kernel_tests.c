/* A fault for the tests of kernel test files. */
#include "driver.h"

/* substitute=OLD:NEW replaces OLD with NEW in every OpenCL C source. */
static char *substitute_text(const char *source) {
    char *old = strdup(get_setting("substitute")), *separator = strchr(old, ':');
    *separator = '\0';
    char *text = replace_all(strdup(source), old, separator + 1);
    free(old);
    return text;
}

EDIT_SOURCE("substitute", substitute_text)
