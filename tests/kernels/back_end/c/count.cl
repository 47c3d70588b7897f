uint count(uint from) { return from + 1; }
