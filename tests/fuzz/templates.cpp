// Each line is the body of a node's answer, read as a template and as getwork, and made into a block.
#include "fuzz/fuzz.hpp"
#include "pool/solo/offer.hpp"
#include "pool/solo/rpc_reply.hpp"

using namespace adit;
namespace solo = pool::solo;

namespace {

template <class Reader>
void make_block(std::string_view body, Reader read) {
    try {
        solo::Offer offer =
            read(solo::read_result("fuzz", 200, std::string(body), {"rig", "hunter2", "/key"}));
        if (offer.order) solo::write_coinbase(offer.job, *offer.order, {0x51});
        if (offer.job.extranonce.free_bytes > 0)
            offer.job.extranonce.prefix.resize(solo::extranonce_prefix_bytes);
        const auto job = std::make_shared<const pool::Job>(std::move(offer.job));
        const std::string block =
            solo::block_hex({.job = job, .extranonce2 = pow::Bytes(job->extranonce.free_bytes)});
        require(pow::from_hex(block).has_value());
    } catch (const solo::Fault& fault) {
        require(fault.text.find("hunter2") == std::string::npos);
    }
}

}  // namespace

void fuzz(std::string_view input) {
    const algo::Algorithm& sha256d = algo::find_algorithm("sha256d");
    const algo::Algorithm& heavy = algo::find_algorithm("heavy");
    for_each_line(input, [&](std::string_view body) {
        make_block(body, [&](const pool::Json& result) {
            if (!result.contains("data"))
                return solo::read_template(result, sha256d, body.size() % 2 == 0, {"rig", "hunter2", "/key"});
            return solo::read_getwork(result, body.size() % 2 == 0 ? sha256d : heavy, {});
        });
    });
}
