real bias(void) { return 1; }
