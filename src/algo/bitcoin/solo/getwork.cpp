// getwork: one finished header at a time, whose reward goes to the node's wallet.
#include "algo/bitcoin/reference/header.hpp"
#include "algo/bitcoin/solo/fault.hpp"
#include "algo/bitcoin/solo/offer.hpp"
#include "pool/json_fields.hpp"

namespace adit::algo::bitcoin::solo {

Offer read_getwork(const Json& result, const HeaderAlgorithm& algorithm, std::optional<uint16_t> vote) {
    constexpr size_t max_data_bytes = 128;
    const auto data = converted(member(result, "data"), pow::from_hex);
    const auto target = converted(member(result, "target"), pow::hash_from_hex);
    if (!data || data->size() < algorithm.header_size() || data->size() > max_data_bytes)
        throw Fault{Fault::Kind::refusal, "its getwork has no usable data"};
    if (!target) throw Fault{Fault::Kind::refusal, "its getwork has no usable target"};
    const pow::Bytes header =
        algorithm.conventions.sends_header_bytes ? *data : pow::with_words_reversed(*data);

    Offer offer;
    Job& job = offer.job;
    job.algorithm = &algorithm;
    job.version = pow::load_le<uint32_t>(header.data());
    std::copy_n(&header[previous_block_offset], job.previous_block.size(), job.previous_block.begin());
    std::copy_n(&header[root_offset], job.previous_block.size(), job.given_root.emplace().begin());
    job.time = pow::load_le<uint32_t>(&header[time_offset]);
    job.bits = pow::load_le<uint32_t>(&header[bits_offset]);
    job.target = pow::Target(*target);
    if (algorithm.conventions.has_vote) {
        const auto limit = converted(member(result, "maxvote"), pow::from_hex);
        job.reward = pow::load_le<uint16_t>(&header[reward_offset]);
        job.cast_vote(vote, limit && limit->size() >= 2 ? std::optional(pow::load_le<uint16_t>(limit->data()))
                                                        : std::nullopt);
    }
    job.block_body = std::make_shared<const BlockBody>(
        BlockBody{.rest_hex = pow::to_hex(pow::ByteView(*data).subspan(algorithm.header_size()))});
    return offer;
}

}  // namespace adit::algo::bitcoin::solo
