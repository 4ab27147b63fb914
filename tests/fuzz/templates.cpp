// Each line is the body of a node's answer, read as a template and as getwork, and made into a block.
#include "algo/bitcoin/solo/offer.hpp"
#include "algo/bitcoin/solo/rpc_reply.hpp"
#include "fuzz/fuzz.hpp"

using namespace adit;
namespace solo = algo::bitcoin::solo;

namespace {

template <class Reader>
void make_block(std::string_view body, Reader read) {
    try {
        solo::Offer offer =
            read(solo::read_result("fuzz", 200, std::string(body), {"rig", "hunter2", "/key"}));
        if (offer.order) solo::write_coinbase(offer.job, *offer.order, {0x51});
        if (offer.job.extranonce.free_bytes > 0)
            offer.job.extranonce.prefix.resize(solo::extranonce_prefix_bytes);
        const auto job = std::make_shared<const algo::bitcoin::Job>(std::move(offer.job));
        const std::string block =
            solo::block_hex({.job = job, .extranonce2 = pow::Bytes(job->extranonce.free_bytes)});
        require(pow::from_hex(block).has_value());
    } catch (const solo::Fault& fault) {
        require(fault.text.find("hunter2") == std::string::npos);
    }
}

}  // namespace

void fuzz(std::string_view input) {
    const auto& sha256d = algo::bitcoin::HeaderAlgorithm::of(algo::find("sha256d"));
    const auto& heavy = algo::bitcoin::HeaderAlgorithm::of(algo::find("heavy"));
    for_each_line(input, [&](std::string_view body) {
        make_block(body, [&](const pool::Json& result) {
            if (!result.contains("data"))
                return solo::read_template(result, sha256d, body.size() % 2 == 0, {"rig", "hunter2", "/key"});
            return solo::read_getwork(result, body.size() % 2 == 0 ? sha256d : heavy, {});
        });
    });
}
