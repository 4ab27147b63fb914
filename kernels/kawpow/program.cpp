#include "kawpow/program.hpp"

#include <array>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "kawpow/steps.hpp"

namespace adit::kernels::kawpow {
namespace {

constexpr uint32_t table_address = loaded_words;
constexpr uint32_t table_mask = table_address + 1;
constexpr uint32_t first_register = table_mask + 1;

/// Each step leaves its result in `value`, and merges that into a register.
class Writer {
public:
    Writer(int architecture, std::vector<std::string> operands)
        : architecture_(architecture), operands_(std::move(operands)) {}

    std::string program(const Flavor& flavor, uint32_t number) {
        if (operands_.size() != first_register + flavor.registers)
            throw std::logic_error("KawPow's frame names the wrong number of operands");
        text_ = "{\n.reg .b32 value, spare;\n";
        for (const Step& step : steps_of(flavor, number)) {
            if (step.operation == Step::look_up) look_up(name_of(step.a));
            if (step.operation < Step::look_up) math(step);
            merge(step, step.operation == Step::load ? operands_[step.a] : "value");
        }
        return text_ + "}\n";
    }

private:
    const std::string& name_of(uint32_t program_register) const {
        return operands_[first_register + program_register];
    }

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

    void math(const Step& step) {
        constexpr std::array operations = {"add.u32",        "mul.lo.u32",     "mul.hi.u32", "min.u32",
                                           "shf.l.wrap.b32", "shf.r.wrap.b32", "and.b32",    "or.b32",
                                           "xor.b32",        "clz.b32",        "popc.b32"};
        const char* operation = operations.at(step.operation);
        const std::string& a = name_of(step.a);
        const std::string& b = name_of(step.b);
        if (step.operation == Step::rotate_left || step.operation == Step::rotate_right)
            return add(operation, {"value", a, a, b});
        if (step.operation < Step::leading_zeros) return add(operation, {"value", a, b});
        add(operation, {"value", a});
        add(operation, {"spare", b});
        add("add.u32", {"value", "value", "spare"});
    }

    void merge(const Step& step, const std::string& word) {
        const std::string& into = name_of(step.destination);
        if (step.merge == Step::scale_then_add) return add("mad.lo.u32", {into, into, "33", word});
        if (step.merge != Step::xor_then_scale) {
            add(step.merge == Step::rotate_left_then_xor ? "shf.l.wrap.b32" : "shf.r.wrap.b32",
                {into, into, into, std::to_string(step.rotation)});
        }
        add("xor.b32", {into, into, word});
        if (step.merge == Step::xor_then_scale) add("mul.lo.u32", {into, into, "33"});
    }

    int architecture_;
    std::vector<std::string> operands_;
    std::string text_;
};

}  // namespace

std::string with_program(std::string_view frame, const Flavor& flavor, uint32_t number, int architecture) {
    constexpr std::string_view mark = "// program:";
    const size_t at = frame.find(mark);
    if (at == std::string_view::npos || at != frame.rfind(mark))
        throw std::logic_error("KawPow's frame must have one mark");
    const size_t end = frame.find('\n', at) + 1;
    std::istringstream names(std::string(frame.substr(at, end - at).substr(mark.size())));
    Writer writer(architecture, {std::istream_iterator<std::string>(names), {}});
    return std::string(frame).insert(end, writer.program(flavor, number));
}

}  // namespace adit::kernels::kawpow
