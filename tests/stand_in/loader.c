// A loader that makes the real driver's device pass for a GPU with other limits, or with other sub-groups.
//
// It is linked against the real loader, so every function that it lacks is found there. Its variables:
//
//   STAND_IN_DEVICE_GROUP  the device's largest work-group
//   STAND_IN_KERNEL_GROUP  every kernel's largest work-group
//   STAND_IN_LOCAL_MEMORY  the bytes of local memory
//   STAND_IN_LANES         the width of the sub-groups, which STAND_IN_PRELUDE emulates in each program
//   STAND_IN_AMD_CHIP      with lanes: the device is this one of AMD's. Otherwise it has Khronos's extension
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLATFORM_NAME = 0x0902,
    DEVICE_TYPE = 0x1000,
    DEVICE_VENDOR_ID = 0x1001,
    DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    DEVICE_LOCAL_MEM_SIZE = 0x1023,
    DEVICE_NAME = 0x102B,
    DEVICE_EXTENSIONS = 0x1030,
    KERNEL_WORK_GROUP_SIZE = 0x11B0,
    TYPE_GPU = 4,
    AMD_VENDOR_ID = 0x1002,
    INVALID_VALUE = -30,
};

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

// Where the caller of a query wants its answer.
typedef struct {
    size_t room;
    void* value;
    size_t* size;
} Reply;

static int answer(Reply reply, const void* value, size_t size) {
    if (reply.value && reply.room < size) return INVALID_VALUE;
    if (reply.value) memcpy(reply.value, value, size);
    if (reply.size) *reply.size = size;
    return 0;
}

static int answer_text(Reply reply, const char* text) {
    return answer(reply, text, strlen(text) + 1);
}

// 0 if the variable is not set.
static size_t setting(const char* name) {
    return getenv(name) ? strtoul(getenv(name), NULL, 10) : 0;
}

int clGetPlatformInfo(void* platform, unsigned name, size_t room, void* value, size_t* size) {
    if (name == PLATFORM_NAME && setting("STAND_IN_LANES")) {
        return answer_text((Reply){room, value, size}, "A stand-in");
    }
    return REAL(clGetPlatformInfo)(platform, name, room, value, size);
}

int clGetDeviceInfo(void* device, unsigned name, size_t room, void* value, size_t* size) {
    Reply reply = {room, value, size};
    const char* chip = getenv("STAND_IN_AMD_CHIP");
    size_t group = setting("STAND_IN_DEVICE_GROUP"), lanes = setting("STAND_IN_LANES");
    uint64_t type = TYPE_GPU, local_memory = setting("STAND_IN_LOCAL_MEMORY");
    uint32_t vendor = chip ? AMD_VENDOR_ID : 0;
    if (name == DEVICE_TYPE) return answer(reply, &type, sizeof type);
    if (name == DEVICE_MAX_WORK_GROUP_SIZE && group) return answer(reply, &group, sizeof group);
    if (name == DEVICE_LOCAL_MEM_SIZE && local_memory) return answer(reply, &local_memory, sizeof local_memory);
    if (name == DEVICE_VENDOR_ID && lanes) return answer(reply, &vendor, sizeof vendor);
    if (name == DEVICE_NAME && chip) return answer_text(reply, chip);
    if (name == DEVICE_EXTENSIONS && lanes) return answer_text(reply, chip ? "" : "cl_khr_subgroup_shuffle");
    return REAL(clGetDeviceInfo)(device, name, room, value, size);
}

int clGetKernelWorkGroupInfo(void* kernel, void* device, unsigned name, size_t room, void* value, size_t* size) {
    size_t group = setting("STAND_IN_KERNEL_GROUP");
    if (name == KERNEL_WORK_GROUP_SIZE && group) return answer((Reply){room, value, size}, &group, sizeof group);
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
}

static int starts_with(const char* text, const char* start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The emulated lanes pass their values through local memory, which only a kernel can declare. So each kernel gets
// an array, and hands it to the library's two helpers that exchange values.
static void copy_with_exchange(const char* text, FILE* out) {
    int is_in_kernel_head = 0;
    for (const char* next = text; *next; next++) {
        if (starts_with(next, "__kernel")) is_in_kernel_head = 1;
        if (starts_with(next, "clrs_shuffle(") || starts_with(next, "clrs_ballot(")) {
            while (*next != '(') fputc(*next++, out);
            fputs(starts_with(next, "(uint ") ? "(__local uint* exchange, " : "(exchange, ", out);
        } else if (*next == '{' && is_in_kernel_head) {
            fputs("{ __local uint exchange[256];", out);
            is_in_kernel_head = 0;
        } else {
            fputc(*next, out);
        }
    }
}

// The library always passes one string.
void* clCreateProgramWithSource(void* context, unsigned count, const char** texts, const size_t* sizes, int* status) {
    size_t lanes = setting("STAND_IN_LANES"), size;
    if (!lanes) return REAL(clCreateProgramWithSource)(context, count, texts, sizes, status);
    char *given = sizes && sizes[0] ? strndup(texts[0], sizes[0]) : strdup(texts[0]), *whole;
    FILE* out = open_memstream(&whole, &size);
    fprintf(out, "#define LANES %zuu\n#define IS_AMD %d\n", lanes, getenv("STAND_IN_AMD_CHIP") != NULL);
    fputs(getenv("STAND_IN_PRELUDE"), out);
    copy_with_exchange(given, out);
    fclose(out);
    void* program = REAL(clCreateProgramWithSource)(context, 1, (const char**)&whole, &size, status);
    free(given);
    free(whole);
    return program;
}
