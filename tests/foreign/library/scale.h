#define BASE_SCALE 6
