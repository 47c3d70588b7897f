#if !defined(DEFINED_H)
#define DEFINED_H
constant int by_defined = 1;
#endif
