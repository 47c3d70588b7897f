#define IN_FOLDER 3
