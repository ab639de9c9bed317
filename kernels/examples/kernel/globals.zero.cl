// clause: OpenCL C, "Initialization"
// version: 2.0
// needs: program_scope_global_variables
// types: all
// widths: 1 3 16
global TN OWN(pair)[2];
CHECK {
    OWN(pair)[ID] = LOAD(0, in);
    PUT(OWN(pair)[0]); // N => in[i]
    PUT(OWN(pair)[1]); // N => 0
}
