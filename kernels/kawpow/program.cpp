#include "kawpow/program.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "kawpow/kiss99.cuh"

namespace adit::kernels::kawpow {
namespace {

constexpr uint32_t registers = 32;
constexpr uint32_t loaded_words = 4;
constexpr uint32_t table_address = registers + loaded_words;
constexpr uint32_t table_mask = table_address + 1;
constexpr uint32_t math_steps = 18;
constexpr uint32_t table_steps = 11;

/// Each step leaves its result in `value`, and merges that into a register.
class Writer {
public:
    Writer(uint32_t number, int architecture, std::vector<std::string> operands)
        : random_(number, 0, number, 0), architecture_(architecture), operands_(std::move(operands)) {
        if (operands_.size() != table_mask + 1)
            throw std::logic_error("KawPow's frame names the wrong number of operands");
        std::iota(destinations_.begin(), destinations_.end(), 0);
        sources_ = destinations_;
        for (uint32_t i = registers - 1; i > 0; --i) {
            std::swap(destinations_[i], destinations_[random_.next() % (i + 1)]);
            std::swap(sources_[i], sources_[random_.next() % (i + 1)]);
        }
    }

    std::string program() {
        text_ = "{\n.reg .b32 value, spare;\n";
        for (uint32_t step = 0; step < math_steps; ++step) {
            if (step < table_steps) {
                look_up(operands_[sources_[step]]);
                merge(next_destination(), "value");
            }
            math();
            merge(next_destination(), "value");
        }
        for (uint32_t k = 0; k < loaded_words; ++k)
            merge(k == 0 ? operands_[0] : next_destination(), operands_[registers + k]);
        return text_ + "}\n";
    }

private:
    const std::string& next_destination() { return operands_[destinations_[written_++ % registers]]; }

    void add(const char* operation, std::initializer_list<std::string_view> operands) {
        text_ += operation;
        for (const std::string_view& operand : operands)
            text_.append(&operand == operands.begin() ? " " : ", ").append(operand);
        text_ += ";\n";
    }

    /// From Volta to Ada a load can scale its address, so that a mask is all it takes. Elsewhere the product
    /// comes first, and goes to the multiply pipe.
    void look_up(const std::string& source) {
        if (architecture_ >= 70 && architecture_ < 90) {
            add("and.b32", {"value", source, operands_[table_mask]});
            add("mul.lo.u32", {"value", "value", "4"});
        } else {
            add("mul.lo.u32", {"value", source, "4"});
            add("and.b32", {"value", "value", "16380"});
        }
        add("add.u32", {"value", "value", operands_[table_address]});
        add("ld.shared.u32", {"value", "[value]"});
    }

    void math() {
        constexpr std::array operations = {"add.u32",        "mul.lo.u32",     "mul.hi.u32", "min.u32",
                                           "shf.l.wrap.b32", "shf.r.wrap.b32", "and.b32",    "or.b32",
                                           "xor.b32",        "clz.b32",        "popc.b32"};
        const uint32_t pair = random_.next() % (registers * (registers - 1));
        const uint32_t first = pair % registers;
        const std::string& a = operands_[first];
        const std::string& b = operands_[pair / registers + (pair / registers >= first ? 1 : 0)];
        const uint32_t choice = random_.next() % operations.size();
        if (choice == 4 || choice == 5) return add(operations[choice], {"value", a, a, b});
        if (choice < 9) return add(operations[choice], {"value", a, b});
        add(operations[choice], {"value", a});
        add(operations[choice], {"spare", b});
        add("add.u32", {"value", "value", "spare"});
    }

    void merge(const std::string& into, std::string_view word) {
        const uint32_t choice = random_.next();
        if (choice % 4 == 0) return add("mad.lo.u32", {into, into, "33", word});
        if (choice % 4 > 1) {
            add(choice % 4 == 2 ? "shf.l.wrap.b32" : "shf.r.wrap.b32",
                {into, into, into, std::to_string((choice >> 16) % 31 + 1)});
        }
        add("xor.b32", {into, into, word});
        if (choice % 4 == 1) add("mul.lo.u32", {into, into, "33"});
    }

    Kiss99 random_;
    int architecture_;
    std::vector<std::string> operands_;
    std::array<uint32_t, registers> destinations_{};
    std::array<uint32_t, registers> sources_{};
    uint32_t written_ = 0;
    std::string text_;
};

}  // namespace

std::string with_program(std::string_view frame, uint32_t number, int architecture) {
    constexpr std::string_view mark = "// program:";
    const size_t at = frame.find(mark);
    if (at == std::string_view::npos || at != frame.rfind(mark))
        throw std::logic_error("KawPow's frame must have one mark");
    const size_t end = frame.find('\n', at) + 1;
    std::istringstream names(std::string(frame.substr(at, end - at).substr(mark.size())));
    Writer writer(number, architecture, {std::istream_iterator<std::string>(names), {}});
    return std::string(frame).insert(end, writer.program());
}

}  // namespace adit::kernels::kawpow
