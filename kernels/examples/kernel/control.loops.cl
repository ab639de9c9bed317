// clause: OpenCL C, "The OpenCL C Programming Language" (C99, "Iteration statements")
// group: 32
// groups: 4
// Neighbouring work-items go round different numbers of times.
CHECK {
    uint n = in[ID] % 32, sum = 0, odd = 0, rounds = 0, k = 0;
    for (uint a = 1; a <= n; a++)
        for (uint b = 0; b < a; b++) sum++;
    while (true) {
        if (++k > n) break;
        if (k % 2 == 0) continue;
        odd += k;
    }
    do rounds++;
    while (rounds < n);

    out[ID] = sum; // ITEMS => in[i] % 32 * (in[i] % 32 + 1) / 2
    out += get_global_size(0);
    out[ID] = odd; // ITEMS => (in[i] % 32 + 1) / 2 * ((in[i] % 32 + 1) / 2)
    out += get_global_size(0);
    out[ID] = rounds; // ITEMS => in[i] % 32 ? in[i] % 32 : 1
}
