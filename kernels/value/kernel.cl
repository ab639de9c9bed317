
__kernel void ${KERNEL}(PARAMETERS) {
${DECLARATIONS}    switch (which) {
${CASES}    }
}
