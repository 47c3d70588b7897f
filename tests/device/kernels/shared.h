#ifndef SHARED_H
#define SHARED_H

__constant int K = 100;

static int sq(int x) { return x * x; }

#endif
