// Times CUB for the algorithms benchmark, which builds and starts this program.
//
// It reads a task and a number of runs from each line, and answers with the least milliseconds between two events.

#include <cub/cub.cuh>

#include <cstdio>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#define CHECK(call)                                                      \
    if (cudaError_t status = (call); status != cudaSuccess) {            \
        std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)); \
        std::exit(1);                                                    \
    }

struct IsOdd {
    __device__ bool operator()(unsigned x) const { return x & 1; }
};

int main(int, char** arguments) {
    const int len = std::stoi(arguments[1]);
    const size_t bytes = len * sizeof(unsigned);
    std::vector<unsigned> host(len);
    std::mt19937 random(1);
    for (unsigned& x : host) x = random();

    unsigned *keys, *values, *keys_out, *values_out;
    for (unsigned** array : {&keys, &values, &keys_out, &values_out}) {
        CHECK(cudaMalloc(array, bytes));
        CHECK(cudaMemcpy(*array, host.data(), bytes, cudaMemcpyHostToDevice));
    }
    void* scratch;
    size_t room = 4 * bytes + (1 << 20);
    CHECK(cudaMalloc(&scratch, room));
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));

    std::string task;
    for (int runs; std::cin >> task >> runs;) {
        float least = INFINITY;
        while (runs--) {
            CHECK(cudaEventRecord(start));
            if (task == "sum") {
                CHECK(cub::DeviceReduce::Sum(scratch, room, keys, keys_out, len));
            } else if (task == "scan") {
                CHECK(cub::DeviceScan::ExclusiveSum(scratch, room, keys, keys_out, len));
            } else if (task == "filter") {
                CHECK(cub::DeviceSelect::If(scratch, room, keys, keys_out, values_out, len, IsOdd{}));
            } else if (task == "sort") {
                CHECK(cub::DeviceRadixSort::SortKeys(scratch, room, keys, keys_out, len));
            } else if (task == "pairs") {
                CHECK(cub::DeviceRadixSort::SortPairs(scratch, room, keys, keys_out, values, values_out, len));
            } else {
                break;
            }
            CHECK(cudaEventRecord(end));
            CHECK(cudaEventSynchronize(end));
            float milliseconds;
            CHECK(cudaEventElapsedTime(&milliseconds, start, end));
            least = std::min(least, milliseconds);
        }
        std::cout << least << std::endl;
    }
}
