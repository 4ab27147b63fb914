// KawPow's family on OpenCL. The card's runtime builds the kernel anew for each program.
#include "dag/opencl/search_engine.hpp"
#include "kawpow/steps.hpp"

namespace adit::kernels::kawpow {
namespace {

/// A variant that is only being timed is gone by then, and needs no next program.
constexpr std::chrono::seconds before_building_ahead{2};

opencl::VariantChoices choices() {
    return {.sizes = {{256, 60, 32768}, {512, 60, 49152}}, .team = 16};
}

std::string register_text(uint32_t number) {
    return "r[" + std::to_string(number) + "]";
}

std::string value_of(const Step& step) {
    const std::string a = register_text(step.a);
    const std::string b = register_text(step.b);
    const std::string arguments = "(" + a + ", " + b + ")";
    switch (step.operation) {
        case Step::add: return a + " + " + b;
        case Step::multiply: return a + " * " + b;
        case Step::multiply_high: return "mul_hi" + arguments;
        case Step::least: return "min" + arguments;
        case Step::rotate_left: return "rotate_left" + arguments;
        case Step::rotate_right: return "rotate_right" + arguments;
        case Step::both: return a + " & " + b;
        case Step::either: return a + " | " + b;
        case Step::differing: return a + " ^ " + b;
        case Step::leading_zeros: return "clz(" + a + ") + clz(" + b + ")";
        case Step::ones: return "popcount(" + a + ") + popcount(" + b + ")";
        case Step::look_up: return "LOOK_UP(" + a + ")";
        case Step::load: break;
    }
    return "loaded.s" + std::to_string(step.a);
}

std::string statement_of(const Step& step) {
    const std::string into = register_text(step.destination);
    const std::string value = "(" + value_of(step) + ")";
    if (step.merge == Step::scale_then_add) return into + " = " + into + " * 33 + " + value + ";";
    if (step.merge == Step::xor_then_scale) return into + " = (" + into + " ^ " + value + ") * 33;";
    const uint32_t left = step.merge == Step::rotate_left_then_xor ? step.rotation : 32 - step.rotation;
    return into + " = rotate_left(" + into + ", " + std::to_string(left) + ") ^ " + value + ";";
}

std::string list_macro(const std::string& name, std::span<const uint32_t> words) {
    std::string text = "#define " + name;
    for (const uint32_t word : words) text += " " + std::to_string(word) + "U,";
    return text + "\n";
}

opencl::Source source_for(const opencl::Variant& variant, size_t pieces, const Flavor& flavor,
                          uint32_t number) {
    opencl::Source source = dag::PiecedDataset::source(variant, flavor.name, pieces)
                                .define("PROGRAM_NUMBER", number)
                                .define("REGISTERS", flavor.registers)
                                .define("HAS_SHORT_SEED", flavor.has_short_seed ? 1 : 0);
    source.text +=
        list_macro("FIRST_PADDING", flavor.padding.first) + list_macro("LAST_PADDING", flavor.padding.last);
    source.is_lasting = false;
    source.text += "#define PROGRAM";
    for (const Step& step : steps_of(flavor, number)) source.text += " \\\n" + statement_of(step);
    source.text += "\n";
    return source.include("kawpow/opencl/search.cl");
}

class OpenclKawpow final : public dag::SearchEngine {
public:
    explicit OpenclKawpow(const EngineOptions& options) : SearchEngine(options, choices(), 2) {}

    double prepare(const Setup& setup) override {
        flavor_ = flavors.at(setup.constants.at(dag::flavor_constant));
        const double done = SearchEngine::prepare(setup);
        next_ = {setup.constants.at(dag::program_constant) + 1,
                 std::chrono::steady_clock::now() + before_building_ahead};
        return done;
    }

private:
    struct NextProgram {
        uint32_t number;
        std::chrono::steady_clock::time_point build_at;
    };

    opencl::Source search_source(const Setup& setup) const override {
        return source_for(variant(), pieces(), flavor_, setup.constants.at(dag::program_constant));
    }

    void enqueue(const Batch& batch, const opencl::Buffer& d_report) override {
        SearchEngine::enqueue(batch, d_report);
        if (!next_ || std::chrono::steady_clock::now() < next_->build_at) return;
        programs().build_ahead(source_for(variant(), pieces(), flavor_, next_->number));
        next_.reset();
    }

    Flavor flavor_;
    std::optional<NextProgram> next_;
};

std::vector<opencl::Source> sources(const opencl::Properties& device) {
    constexpr uint32_t recent_program = 1'561'500;
    std::vector<opencl::Source> all;
    for (const opencl::Variant& variant : variants_for(device, choices())) {
        for (const Flavor& flavor : flavors)
            all.push_back(source_for(variant, OpenclKawpow::usual_pieces, flavor, recent_program));
    }
    return all;
}

[[maybe_unused]] const bool registered[] = {register_for_each_flavor<OpenclKawpow>(),
                                            opencl::register_sources(sources)};

}  // namespace
}  // namespace adit::kernels::kawpow
