real bias(void) { return 2; }
