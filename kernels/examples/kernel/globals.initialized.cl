// clause: OpenCL C, "Initialization"
// version: 2.0
// needs: program_scope_global_variables
// types: all
// widths: 1 3 16
global TN OWN(seven) = (TN)(7), OWN(pair)[2] = {(TN)(1), (TN)(2)};
CHECK {
    PUT(OWN(seven)); // N => whole(7)
    PUT(OWN(pair)[1 - ID]); // N => whole(2)
    OWN(pair)[ID] = LOAD(0, in);
    PUT(OWN(pair)[0]); // N => in[i]
}
