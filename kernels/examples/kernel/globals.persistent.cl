// clause: OpenCL C, "Usage for Declaration Scopes and Variable Types"
// version: 2.0
// needs: program_scope_global_variables
// launches: 2
// The outputs are those of the second launch, which reads the values that the first one stored.
global uint saved, pair[2];
global uint *global second = &pair[1];

uint exchange_value(uint value) {
    static global uint stored;
    uint old = stored;
    stored = value;
    return old;
}

CHECK {
    *out++ = saved; // => in[0]
    *out++ = pair[1]; // => in[1]
    *out++ = exchange_value(in[2]); // => in[3]
    *out++ = exchange_value(in[3]); // => in[2]
    saved = in[0];
    *second = in[1];
}
