// Times Boost.Compute for the algorithms benchmark, which builds and starts this program.
//
// It reads a task and a number of runs from each line, and answers with the least milliseconds, with the wait.

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>

#include <chrono>
#include <cmath>
#include <iostream>
#include <random>

namespace compute = boost::compute;

int main(int, char** arguments) {
    const size_t len = std::stoul(arguments[1]);
    const std::string name = arguments[2];
    compute::device device;
    for (const compute::device& found : compute::system::devices()) {
        // Some drivers pad a name with spaces.
        if (found.name().find(name) != std::string::npos) device = found;
    }
    compute::context context(device);
    compute::command_queue queue(context, device);

    std::vector<unsigned> host(len);
    std::mt19937 random(1);
    for (unsigned& x : host) x = random();
    compute::vector<unsigned> input(host.begin(), host.end(), queue), keys(input, queue), values(input, queue);
    compute::vector<float> noise(len, context);
    compute::default_random_engine engine(queue);
    compute::uniform_real_distribution<float> uniform;
    BOOST_COMPUTE_FUNCTION(bool, is_odd, (unsigned x), { return x & 1; });

    std::string task;
    for (int runs; std::cin >> task >> runs;) {
        double least = INFINITY;
        while (runs--) {
            if (task == "sort" || task == "pairs") compute::copy(input.begin(), input.end(), keys.begin(), queue);
            queue.finish();
            auto start = std::chrono::steady_clock::now();
            if (task == "sum") {
                compute::reduce(input.begin(), input.end(), keys.begin(), queue);
            } else if (task == "scan") {
                compute::exclusive_scan(input.begin(), input.end(), keys.begin(), queue);
            } else if (task == "filter") {
                compute::copy_if(input.begin(), input.end(), keys.begin(), is_odd, queue);
            } else if (task == "sort") {
                compute::sort(keys.begin(), keys.end(), queue);
            } else if (task == "pairs") {
                compute::sort_by_key(keys.begin(), keys.end(), values.begin(), queue);
            } else if (task == "uniform") {
                uniform.generate(noise.begin(), noise.end(), engine, queue);
            } else {
                break;
            }
            queue.finish();
            std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
            least = std::min(least, time.count());
        }
        std::cout << least << std::endl;
    }
}
