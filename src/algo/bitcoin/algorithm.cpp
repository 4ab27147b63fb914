#include "algo/bitcoin/algorithm.hpp"

#include "algo/bitcoin/reference/header.hpp"
#include "platform/format.hpp"

namespace adit::algo::bitcoin {
namespace {

class HeaderVerifier final : public Verifier {
public:
    explicit HeaderVerifier(HashFunction function) : function_(function) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        return {function_(with_nonce({input.begin(), input.end()}, candidate.nonce))};
    }

private:
    HashFunction function_;
};

}  // namespace

HeaderAlgorithm::HeaderAlgorithm(AlgorithmInfo info, HashFunction function, Conventions own_conventions,
                                 Bytes real_header)
    : Algorithm(std::move(info)),
      hash(function),
      conventions(own_conventions),
      known_header(std::move(real_header)) {
    if (conventions.has_vote) pool_keys = {"vote"};
}

std::unique_ptr<Verifier> HeaderAlgorithm::verifier(const kernels::Setup& /*setup*/) const {
    return std::make_unique<HeaderVerifier>(hash);
}

KnownAnswer HeaderAlgorithm::known_answer() const {
    return {.position = {known_header, nonce_of(known_header)},
            .target = Target::from_compact(load_le<uint32_t>(&known_header[bits_offset])),
            .nonces_tested = 2000};
}

Position HeaderAlgorithm::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    if (arguments.data.size() != header_size()) {
        throw std::invalid_argument(formatted("a header of {} has {} bytes, and this one has {}", name,
                                              header_size(), arguments.data.size()));
    }
    return {arguments.data, static_cast<uint32_t>(nonce.value_or(nonce_of(arguments.data)))};
}

}  // namespace adit::algo::bitcoin
