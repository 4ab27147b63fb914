#include "kawpow/steps.hpp"

#include <algorithm>
#include <numeric>

#include "kawpow/kiss99.cuh"

namespace adit::kernels::kawpow {

std::vector<Step> steps_of(const Flavor& flavor, uint32_t number) {
    const uint32_t registers = flavor.registers;
    Kiss99 random(number, 0, number, 0);
    std::vector<uint32_t> destinations(registers);
    std::iota(destinations.begin(), destinations.end(), 0);
    std::vector<uint32_t> sources = destinations;
    for (uint32_t i = registers - 1; i > 0; --i) {
        std::swap(destinations[i], destinations[random.next() % (i + 1)]);
        std::swap(sources[i], sources[random.next() % (i + 1)]);
    }

    std::vector<Step> steps;
    uint32_t written = 0;
    const auto add = [&](Step::Operation operation, uint32_t a, uint32_t b) {
        const uint32_t destination =
            operation == Step::load && a == 0 ? 0 : destinations[written++ % registers];
        const uint32_t choice = random.next();
        steps.push_back(
            {operation, a, b, destination, static_cast<Step::Merge>(choice % 4), (choice >> 16) % 31 + 1});
    };
    for (uint32_t step = 0; step < flavor.math_steps; ++step) {
        if (step < flavor.table_steps) add(Step::look_up, sources[step], 0);
        const uint32_t pair = random.next() % (registers * (registers - 1));
        const uint32_t first = pair % registers;
        const uint32_t second = pair / registers + (pair / registers >= first ? 1 : 0);
        const uint32_t math = (random.next() % Step::look_up + flavor.math_shift) % Step::look_up;
        add(static_cast<Step::Operation>(math), first, second);
    }
    for (uint32_t word = 0; word < loaded_words; ++word) add(Step::load, word, 0);
    return steps;
}

}  // namespace adit::kernels::kawpow
