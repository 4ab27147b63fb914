#include <nvPTXCompiler.h>

#include "engine.hpp"
#include "kawpow/program.hpp"

#define ADIT_EMBED_FRAME(registers)                                                       \
    asm(".pushsection .rodata\n"                                                          \
        "kawpow_frame_" #registers ": .incbin \"" ADIT_KAWPOW_FRAMES "/frame-" #registers \
        ".ptx\"\n"                                                                        \
        ".byte 0\n"                                                                       \
        ".popsection");                                                                   \
    extern "C" const char kawpow_frame_##registers[]

ADIT_EMBED_FRAME(16);
ADIT_EMBED_FRAME(32);

namespace adit::kernels::kawpow {

std::vector<uint8_t> compile(const Flavor& flavor, uint32_t number, int architecture) {
    const std::string ptx = with_program(flavor.registers == 16 ? kawpow_frame_16 : kawpow_frame_32, flavor,
                                         number, architecture);
    const std::string name = "sm_" + std::to_string(architecture);
    const std::array options = {"--gpu-name", name.c_str()};

    nvPTXCompilerHandle compiler = nullptr;
    const auto destroy = [](nvPTXCompilerHandle* handle) { nvPTXCompilerDestroy(handle); };
    const std::unique_ptr<nvPTXCompilerHandle, decltype(destroy)> owner(&compiler, destroy);
    const auto check = [&](nvPTXCompileResult result) {
        if (result == NVPTXCOMPILE_SUCCESS) return;
        throw DeviceError(std::string("this build cannot compile ") + flavor.name + " for " + name +
                              " (PTX compiler error " + std::to_string(result) +
                              "); build adit on this machine, with a newer CUDA",
                          true);
    };
    check(nvPTXCompilerCreate(&compiler, ptx.size(), ptx.c_str()));
    check(nvPTXCompilerCompile(compiler, options.size(), options.data()));
    size_t size = 0;
    check(nvPTXCompilerGetCompiledProgramSize(compiler, &size));
    std::vector<uint8_t> code(size);
    check(nvPTXCompilerGetCompiledProgram(compiler, code.data()));
    return code;
}

}  // namespace adit::kernels::kawpow
