// Structs of every shape. Each kernel writes fields by their names in C, and the test reads them by those in Rust.

typedef float real;
typedef enum { FINISH_MATTE, FINISH_GLOSS = 0x80000000u } finish_t;
enum direction { Down = -1, Up = 1 };

typedef struct { float3 position; real massKg; } body_t;

struct material {
    body_t bodies[2];
    finish_t finish;
    enum direction type;
    signed char self;
    bool isLit;
    short grid[2][40];
};

typedef union { uint bits; float number; uchar4 bytes; } word;

typedef struct __attribute__((packed)) { uchar tag; uint value; } Buffer;

typedef struct {
    uchar first;
    int spaced __attribute__((aligned(16)));
    uchar padding;
    int tight __attribute__((packed));
} __attribute__((aligned(64))) gaps;

typedef struct {
    int kind;
    union { float radius; int2 corner; };
    struct { short low, high; } range[2];
    word raw;
} shape;

// A macro may take a field's name once the struct is defined.
#define kind 0

__kernel void fill(__global struct material* material, __global Buffer* buffers, __global gaps* spread,
                   __global shape* shapes, body_t body, finish_t finish, __global const enum direction* way) {
    material->bodies[1] = body;
    material->finish = finish;
    material->type = *way;
    material->self = -3;
    material->isLit = true;
    material->grid[1][39] = 7;
    buffers[1].value = 0x01020304;
    spread[1].spaced = 5;
    spread[1].padding = 6;
    spread[1].tight = 8;
    shapes[1].corner = (int2)(9, 10);
    shapes[1].range[1].high = 11;
    shapes[1].raw.number = 1.0f;
}
