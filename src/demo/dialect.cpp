#include "demo/dialect.hpp"

#include "platform/format.hpp"
#include "pow/equihash/encoding.hpp"
#include "pow/equihash/header.hpp"
#include "pow/equihash/verifier.hpp"
#include "pow/header.hpp"

namespace adit::demo {
namespace {

using Json = nlohmann::json;
namespace equihash = pow::equihash;

std::string word_to_hex(uint32_t word) {
    return formatted("{:08x}", word);
}

std::string header_word_to_hex(uint32_t word) {
    return word_to_hex(__builtin_bswap32(word));
}

Json bitcoin_job(const pool::Job& job) {
    Json parameters = {job.id,
                       pow::to_hex(job.previous_block),
                       pow::to_hex(job.coinbase_start),
                       pow::to_hex(job.coinbase_end),
                       Json::array({pow::to_hex(job.merkle_branch[0])}),
                       word_to_hex(job.version),
                       word_to_hex(job.bits),
                       word_to_hex(job.time),
                       false};
    if (job.algorithm->conventions.has_vote) parameters.push_back(formatted("{:04x}", job.reward));
    return parameters;
}

Json zip301_job(const pool::Job& job) {
    return {job.id,
            header_word_to_hex(job.version),
            pow::to_hex(job.previous_block),
            pow::to_hex(job.given_root.value()),
            pow::to_hex(job.reserved),
            header_word_to_hex(job.time),
            header_word_to_hex(job.bits),
            false,
            formatted("{}_{}", job.algorithm->puzzle->n, job.algorithm->puzzle->k),
            job.personalization};
}

Judgement hash_bitcoin_share(const pool::Job& job, const std::vector<std::string>& parameters) {
    const pow::Conventions& conventions = job.algorithm->conventions;
    if (parameters.size() != (conventions.has_vote ? 6 : 5)) return malformed;
    const auto word = [&](const std::string& hex) -> std::optional<uint32_t> {
        const auto bytes = pow::from_hex(hex);
        if (!bytes || bytes->size() != 4) return std::nullopt;
        return conventions.sends_header_bytes ? pow::load_le<uint32_t>(bytes->data())
                                              : pow::load_be<uint32_t>(bytes->data());
    };
    const auto extranonce2 = pow::from_hex(parameters[2]);
    const auto nonce = word(parameters[4]);
    const auto vote = pow::word_from_hex<uint16_t>(conventions.has_vote ? parameters[5] : "0000");
    if (!extranonce2 || extranonce2->size() != job.extranonce.free_bytes || word(parameters[3]) != job.time ||
        !nonce || !vote || *vote > pow::max_vote) {
        return malformed;
    }
    pool::Job voted = job;
    voted.vote = *vote;
    return job.algorithm->hash(pow::with_nonce(voted.header(*extranonce2), *nonce));
}

Judgement hash_zip301_share(const pool::Job& job, const std::vector<std::string>& parameters) {
    if (parameters.size() != 5 || parameters[2] != header_word_to_hex(job.time)) return malformed;
    const size_t solution_size = job.algorithm->puzzle->solution_size();
    const auto nonce2 = pow::from_hex(parameters[3]);
    const auto prefixed = pow::from_hex(parameters[4]);
    if (!nonce2 || nonce2->size() != job.extranonce.free_bytes || !prefixed ||
        prefixed->size() < solution_size)
        return malformed;
    const pow::ByteView solution = std::span(*prefixed).last(solution_size);
    if (equihash::with_length_prefix(solution) != *prefixed) return malformed;

    const pow::Bytes header = job.header(*nonce2);
    if (!equihash::broken_rules({*job.algorithm->puzzle, job.personalization, header}, solution).empty())
        return "invalid solution";
    return equihash::block_hash(header, solution);
}

}  // namespace

std::pair<const char*, Json> set_difficulty(const pool::Job& job) {
    return {"mining.set_difficulty", Json::array({job.difficulty})};
}

std::pair<const char*, Json> set_target(const pool::Job& job) {
    return {"mining.set_target", Json::array({pow::to_hex(pow::reversed(job.target.bytes()))})};
}

Dialect dialect_for(const algo::Algorithm& algorithm) {
    const pow::Bytes prefix = {0xad, 0x17};
    if (algorithm.dag != nullptr) return dag_dialect(*algorithm.dag, prefix);
    if (algorithm.is_equihash()) {
        return {{prefix, equihash::nonce_size - prefix.size()},
                {nullptr, pow::to_hex(prefix)},
                set_target,
                zip301_job,
                hash_zip301_share};
    }
    constexpr size_t free_bytes = 4;
    return {{prefix, free_bytes},
            {Json::array(), pow::to_hex(prefix), free_bytes},
            set_difficulty,
            bitcoin_job,
            hash_bitcoin_share};
}

}  // namespace adit::demo
