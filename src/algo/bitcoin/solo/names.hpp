// Solo mining is written in the terms of pool/, with this family's job.
#pragma once

#include "algo/bitcoin/job.hpp"
#include "pool/settings.hpp"

namespace adit::algo::bitcoin::solo {

using namespace pool;
using JobPointer = std::shared_ptr<const Job>;

}  // namespace adit::algo::bitcoin::solo
