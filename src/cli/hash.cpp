#include "cli/input.hpp"
#include "cli/session.hpp"
#include "platform/format.hpp"
#include "pow/dag/hashes.hpp"
#include "pow/equihash/encoding.hpp"

namespace adit::cli {
namespace {

/// Of a header and its solution, which may have its length prefix, as in a block.
pow::Hash256 equihash_block_hash(const Options& options) {
    namespace equihash = pow::equihash;
    const pow::Bytes given = hex_argument("header", options.header_hex);
    const size_t solution_size = options.algorithm->puzzle->solution_size();
    if (given.size() >= equihash::header_size + solution_size) {
        const pow::ByteView rest = std::span(given).subspan(equihash::header_size);
        const pow::ByteView solution = rest.last(solution_size);
        if (rest.size() == solution_size || std::ranges::equal(rest, equihash::with_length_prefix(solution)))
            return equihash::block_hash(std::span(given).first(equihash::header_size), solution);
    }
    throw config::Error(
        formatted("{} hashes a header of {} bytes and then its solution of {}, and this has {} in all",
                  options.algorithm->name, equihash::header_size, solution_size, given.size()));
}

void print_hash_and_mix(const Options& options) {
    const auto input = pow::dag::Input::unpacked(header_argument(options));
    if (!options.nonce) throw config::Error(formatted("--nonce: {} needs it", options.algorithm->name));
    const pow::dag::Rule& rule = *options.algorithm->dag;
    const pow::dag::Proof proof = pow::dag::WholeEpoch(rule, rule.epoch_at(input.height)).prove(input);
    print(formatted("{}\n{}\n", pow::to_hex(proof.hash), pow::to_hex(proof.mix)));
}

}  // namespace

int hash(const Options& options) {
    const algo::Algorithm& algorithm = *options.algorithm;
    if (algorithm.dag != nullptr) {
        print_hash_and_mix(options);
        return 0;
    }
    if (options.height || options.nonce)
        throw config::Error(formatted("--height and --nonce: {} has no use for them", algorithm.name));
    print(pow::to_hex(algorithm.is_equihash() ? equihash_block_hash(options)
                                              : algorithm.hash(header_argument(options))) +
          '\n');
    return 0;
}

}  // namespace adit::cli
