#ifdef ${NAME}
    *out++ = 1, *out++ = (${NAME} + 0);
#else
    *out++ = 0, *out++ = 0;
#endif
