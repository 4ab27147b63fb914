// Runs the PTX of a KawPow program on the host. It knows the instructions that the generator writes.
#pragma once

#include <bit>
#include <cstring>
#include <map>
#include <sstream>

#include "card.hpp"

namespace adit::emulator {

class PtxProgram {
public:
    /// Four loaded words, the table's address and mask, and then the registers.
    static constexpr uint32_t first_register = 6;
    using Values = std::array<uint32_t, 128>;

    static std::string frame(uint32_t registers) {
        std::string mark = "// program:";
        for (uint32_t i = 0; i < first_register + registers; ++i) mark += " %r" + std::to_string(i);
        return mark + '\n';
    }

    explicit PtxProgram(std::string text) {
        for (uint32_t i = 0; i < first_register + 32; ++i) place_of("%r" + std::to_string(i));
        std::erase_if(text, [](char c) { return std::strchr(",;[]", c) != nullptr; });
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (std::strchr("/{}.", line.front()) != nullptr) continue;
            std::istringstream words(line);
            std::string word;
            words >> word;
            Step& step = steps_.emplace_back(Step{operation_named(word)});
            for (size_t i = 0; words >> word; ++i) step.places.at(i) = place_of(word);
        }
    }

    /// With the constants in their places. The operands come first.
    const Values& first_values() const { return first_values_; }

    void run(Values& v) const {
        for (const auto& [operation, places] : steps_)
            v[places[0]] = operation(v[places[1]], v[places[2]], v[places[3]]);
    }

private:
    using W = uint32_t;
    using Operation = W (*)(W, W, W);
    struct Step {
        Operation operation;
        std::array<size_t, 4> places{};
    };

    static Operation operation_named(const std::string& name) {
        static const std::map<std::string, Operation> operations = {
            {"add.u32", [](W a, W b, W) { return a + b; }},
            {"mul.lo.u32", [](W a, W b, W) { return a * b; }},
            {"mul.hi.u32", [](W a, W b, W) { return W(uint64_t{a} * b >> 32); }},
            {"mad.lo.u32", [](W a, W b, W c) { return a * b + c; }},
            {"min.u32", [](W a, W b, W) { return std::min(a, b); }},
            {"shf.l.wrap.b32", [](W a, W b, W c) { return W((uint64_t{b} << 32 | a) << c % 32 >> 32); }},
            {"shf.r.wrap.b32", [](W a, W b, W c) { return W((uint64_t{b} << 32 | a) >> c % 32); }},
            {"and.b32", [](W a, W b, W) { return a & b; }},
            {"or.b32", [](W a, W b, W) { return a | b; }},
            {"xor.b32", [](W a, W b, W) { return a ^ b; }},
            {"clz.b32", [](W a, W, W) { return W(std::countl_zero(a)); }},
            {"popc.b32", [](W a, W, W) { return W(std::popcount(a)); }},
            {"ld.shared.u32", [](W a, W, W) { return *reinterpret_cast<const W*>(block_memory() + a); }}};
        return operations.at(name);
    }

    size_t place_of(const std::string& word) {
        const size_t place = places_.try_emplace(word, places_.size()).first->second;
        if (std::isdigit(word.front()) != 0) first_values_.at(place) = std::stoul(word);
        return place;
    }

    std::map<std::string, size_t> places_;
    Values first_values_{};
    std::vector<Step> steps_;
};

}  // namespace adit::emulator
