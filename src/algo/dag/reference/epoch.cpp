#include "algo/dag/reference/epoch.hpp"

#include "algo/primitives.hpp"

namespace adit::algo::dag {
namespace {

/// By their number of steps.
const std::vector<Hash256>& all_seeds() {
    static const std::vector<Hash256> seeds = [] {
        std::vector<Hash256> chain(2 * size_t{last_epoch} + 1);
        for (size_t i = 1; i < chain.size(); ++i) chain[i] = keccak256(chain[i - 1]);
        return chain;
    }();
    return seeds;
}

}  // namespace

uint32_t largest_prime_under(uint32_t limit) {
    const auto is_prime = [](uint32_t odd) {
        for (uint32_t divisor = 3; divisor * divisor <= odd; divisor += 2) {
            if (odd % divisor == 0) return false;
        }
        return true;
    };
    uint32_t candidate = limit - 1;
    while (!is_prime(candidate)) candidate -= 2;
    return candidate;
}

Hash256 Epoch::seed() const {
    return all_seeds().at(seed_steps);
}

std::optional<uint32_t> steps_of_seed(const Hash256& seed) {
    const auto found = std::ranges::find(all_seeds(), seed);
    return found != all_seeds().end() ? std::optional<uint32_t>(found - all_seeds().begin()) : std::nullopt;
}

uint32_t Rule::last_height() const {
    if (last_growing_epoch <= last_epoch) return INT32_MAX;
    const uint32_t end = (last_epoch + 1) / (quadrupled_from <= last_epoch ? 4 : 1) * epoch_length;
    return (doubled_from < end ? 2 * end : end) - 1;
}

Epoch Rule::epoch_at(uint32_t height) const {
    const uint32_t steps_in_epoch = height < doubled_from ? 1 : 2;
    const uint32_t number = height / (steps_in_epoch * epoch_length);
    if (number > last_growing_epoch) return {terminal_epoch, terminal_epoch};
    return {number, steps_in_epoch * number};
}

uint32_t Rule::next_epoch_start(uint32_t height) const {
    const uint32_t length = (height < doubled_from ? 1 : 2) * epoch_length;
    return (height / length + 1) * length;
}

Shape Rule::shape_of(const Epoch& epoch) const {
    const uint32_t growth = epoch.number < quadrupled_from ? epoch.number : 4 * epoch.number;
    return {.seed = epoch.seed(),
            .rows = largest_prime_under((1U << 18) + (growth << 11)),
            .pages = largest_prime_under(first_pages + (growth << 16)),
            .parents = parents};
}

std::optional<uint32_t> Rule::height_of_seed(const Hash256& seed) const {
    const std::optional<uint32_t> steps = steps_of_seed(seed);
    if (!steps) return std::nullopt;
    const uint32_t height = *steps * epoch_length;
    if (height > last_height() || epoch_at(height).seed_steps != steps) return std::nullopt;
    return height;
}

uint32_t Rule::height_at(int64_t seconds_since_1970) const {
    constexpr int64_t known_time = 1'798'243'200;
    const double blocks = static_cast<double>(seconds_since_1970 - known_time) / seconds_per_block;
    return static_cast<uint32_t>(std::clamp<double>(known_height + blocks, known_height, last_height()));
}

}  // namespace adit::algo::dag
