int from_parts(void) { return ORDER * FACTOR; }
