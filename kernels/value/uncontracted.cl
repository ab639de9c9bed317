    {
#pragma OPENCL FP_CONTRACT OFF
        r = ${EXPRESSION};
    }
