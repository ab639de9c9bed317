#include "clcheck_inner.h"
#define OUTER inner()
