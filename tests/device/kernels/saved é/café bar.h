// café
#define FIRST 40