// Tells resources.py what only the host code of a module knows. It is built for the emulated card.
//
//   resource-probe shared KB           a line for each kernel: its address, and the shared memory that it
//   asks for resource-probe program NAME N ARCH  reads a frame of KawPow's, and prints it with that flavor's
//   program N
#include <iostream>
#include <iterator>

#include "algo/algorithm.hpp"
#include "engine.hpp"
#include "kawpow/program.hpp"
#include "kawpow/search.cuh"

namespace {

using namespace adit;

void print_shared_memory(size_t limit) {
    emulator::free_memory = size_t{7} << 30;
    for (const algo::Algorithm* algorithm : algo::all()) {
        try {
            if (kernels::has_engine(algorithm->name, "cuda"))
                kernels::make_engine(algorithm->name, "cuda", {.shared_bytes = limit});
        } catch (const kernels::DeviceError& error) {
            if (std::string_view(error.what()).find("of shared memory") == std::string_view::npos) throw;
        }
    }
    std::cout << "kawpow_search " << sizeof(kernels::kawpow::Shared) << '\n';
    for (const auto& [kernel, bytes] : emulator::shared_requests) std::cout << kernel << ' ' << bytes << '\n';
}

}  // namespace

int main(int count, char** words) {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.at(0) == "shared") {
        print_shared_memory(std::stoul(arguments.at(1)) * 1024);
    } else {
        const std::string frame(std::istreambuf_iterator<char>(std::cin), {});
        const auto& flavor = kernels::kawpow::flavors.at(kernels::kawpow::place_of_flavor(arguments.at(1)));
        std::cout << kernels::kawpow::with_program(frame, flavor, std::stoul(arguments.at(2)),
                                                   std::stoi(arguments.at(3)));
    }
}
