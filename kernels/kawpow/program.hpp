// KawPow's programs, as PTX and as machine code.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kawpow/flavors.hpp"

namespace adit::kernels::kawpow {

/// Puts a program after the line "// program:" of the frame. That line names the four loaded words, the
/// table's address and mask, and the flavor's registers.
std::string with_program(std::string_view frame, const Flavor& flavor, uint32_t number, int architecture);

/// The whole search kernel, for an architecture such as 86. It needs no card. Throws a DeviceError.
std::vector<uint8_t> compile(const Flavor& flavor, uint32_t number, int architecture);

}  // namespace adit::kernels::kawpow
