uint inner(void) { return get_global_id(0); }
