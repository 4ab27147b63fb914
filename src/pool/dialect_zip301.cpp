// The stratum of Equihash coins. Every field is the header's bytes as they stand.
#include "platform/version.hpp"
#include "pool/dialect.hpp"
#include "pow/equihash/encoding.hpp"
#include "pow/equihash/header.hpp"

namespace adit::pool::stratum {
namespace {
namespace zip301 {

namespace equihash = pow::equihash;

std::optional<uint32_t> header_word(std::string_view hex) {
    const auto bytes = pow::from_hex(hex);
    if (!bytes || bytes->size() != sizeof(uint32_t)) return std::nullopt;
    return pow::load_le<uint32_t>(bytes->data());
}

Json subscribe_parameters(const platform::Endpoint& endpoint, const std::string& resume_id) {
    return {agent, resume_id.empty() ? Json() : Json(resume_id), endpoint.host, endpoint.port};
}

std::string read_resume_id(const Json& id) {
    return text(id);
}

/// No size is sent: the miner has all of the nonce after the prefix.
std::optional<Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) {
    const auto bytes = converted(prefix, pow::from_hex);
    if (!bytes || bytes->size() >= equihash::nonce_size) return std::nullopt;
    const size_t rest = equihash::nonce_size - bytes->size();
    return Extranonce{*bytes, rest - std::min(rest, equihash::tail_size)};
}

std::optional<pow::Target> read_target(std::string_view hex) {
    const auto bytes = pow::hash_from_hex(hex);
    if (!bytes || bytes == pow::Hash256{}) return std::nullopt;
    return pow::Target(pow::reversed(*bytes));
}

Message read_notify(const Json& parameters) {
    const Json& id = element(parameters, 0);
    const auto version = converted(element(parameters, 1), header_word);
    const auto previous_block = converted(element(parameters, 2), pow::hash_from_hex);
    const auto root = converted(element(parameters, 3), pow::hash_from_hex);
    const auto reserved = converted(element(parameters, 4), pow::hash_from_hex);
    const auto time = converted(element(parameters, 5), header_word);
    const auto bits = converted(element(parameters, 6), header_word);
    const Json& clean = element(parameters, 7);

    if (!id.is_string() || text(id).size() > max_job_id_bytes) return Garbage{"a job with a bad id"};
    if (!version || !previous_block || !root || !reserved || !time || !bits)
        return Garbage{"a job that is no Equihash header in hex; check the pool's algorithm"};
    if (!clean.is_boolean()) return Garbage{"a job whose clean flag is neither true nor false"};
    return Notify{.job = {.id = text(id),
                          .version = *version,
                          .previous_block = *previous_block,
                          .given_root = root,
                          .time = *time,
                          .bits = *bits,
                          .clean = clean.get<bool>(),
                          .reserved = *reserved,
                          .personalization = text(element(parameters, 9))},
                  .parameter_set = text(element(parameters, 8))};
}

std::vector<std::string> submit_parameters(const std::string& user, const Share& share) {
    const Job& job = *share.job;
    const pow::Bytes header = equihash::with_tail(job.header(share.extranonce2), share.nonce);
    const pow::ByteView nonce2 = std::span(header).last(equihash::nonce_size - job.extranonce.prefix.size());
    std::array<uint8_t, sizeof job.time> time{};
    pow::store_le(time.data(), job.time);
    return {user, job.id, pow::to_hex(time), pow::to_hex(nonce2),
            pow::to_hex(equihash::with_length_prefix(share.solution))};
}

}  // namespace zip301
}  // namespace

const Dialect zip301_dialect = {zip301::subscribe_parameters, zip301::read_resume_id,
                                zip301::read_extranonce,      zip301::read_notify,
                                zip301::submit_parameters,    zip301::read_target};

}  // namespace adit::pool::stratum
