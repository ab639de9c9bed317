// clause: OpenCL C, "The OpenCL C Programming Language" (C99, "Selection statements")
// group: 32
// groups: 4
CHECK {
    uint x = in[ID], chain, chosen = 0, effects = 0;
    if (x % 4 == 0) chain = x / 4;
    else if (x % 4 == 1) chain = ~x;
    else if (x & 16) chain = 5;
    else chain = x % 7;

    switch (x % 6) {
    case 0: chosen += 1;
    case 3: chosen += 10; break;
    case 5: chosen += 100; break;
    default: chosen += 1000;
    }

    if ((x & 1) && ++effects) effects += 10;
    if ((x & 2) || (effects += 100, false)) effects += 1000;

    out += 3 * ID;
    out[0] = chain, out[1] = chosen, out[2] = effects;
    // ITEMS => in[i] % 4 == 0 ? in[i] / 4 : in[i] % 4 == 1 ? ~in[i] : in[i] & 16 ? 5 : in[i] % 7, in[i] % 6 == 0 ? 11 : in[i] % 6 == 3 ? 10 : in[i] % 6 == 5 ? 100 : 1000, (in[i] & 1) * 11 + (in[i] & 2 ? 1000 : 100)
}
