#include "algo/algorithm.hpp"
#include "platform/text.hpp"

// A line for each folder here that defines `Family algorithms()`.
// clang-format off
#define ADIT_FAMILIES(FAMILY) \
    FAMILY(bitcoin) \
    FAMILY(equihash) \
    FAMILY(kawpow) \
    FAMILY(etchash) \
    FAMILY(octopus) \
    FAMILY(quantus) \
    FAMILY(cuckaroo) \
    FAMILY(autolykos) \
    FAMILY(xelis) \
    FAMILY(fishhash) \
    // The end of the list.
// clang-format on

namespace adit::algo {

#define ADIT_DECLARE_FAMILY(folder) \
    namespace folder {              \
    Family algorithms();            \
    }
ADIT_FAMILIES(ADIT_DECLARE_FAMILY)

namespace {

struct Registry {
    Registry() {
#define ADIT_ADD_FAMILY(folder) add(#folder, folder::algorithms());
        ADIT_FAMILIES(ADIT_ADD_FAMILY)
    }

    void add(std::string_view folder, Family family) {
        for (std::unique_ptr<Algorithm>& algorithm : family) {
            algorithm->family = folder;
            listed.push_back(algorithm.get());
            owned.push_back(std::move(algorithm));
        }
    }

    Family owned;
    std::vector<const Algorithm*> listed;
};

}  // namespace

std::span<const Algorithm* const> all() {
    static const Registry registry;
    return registry.listed;
}

std::string names() {
    std::vector<std::string_view> each;
    std::ranges::transform(all(), std::back_inserter(each), &Algorithm::name);
    return platform::joined(each);
}

const Algorithm& find(std::string_view name) {
    const std::string wanted = platform::lower_case(name);
    for (const Algorithm* algorithm : all()) {
        if (algorithm->name == wanted || std::ranges::count(algorithm->aliases, wanted) > 0)
            return *algorithm;
    }
    throw std::invalid_argument(formatted("unknown algorithm '{}'; adit has {}", name, names()));
}

}  // namespace adit::algo
