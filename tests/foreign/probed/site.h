#define SITE 40
