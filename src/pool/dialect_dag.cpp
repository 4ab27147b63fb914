// The three dialects of KawPow and Etchash. A job is a header's hash, and all numbers are big-endian.
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/dialect.hpp"
#include "pow/dag/input.hpp"

namespace adit::pool::stratum {
namespace {
namespace dag {

/// A worker counts in the other four.
constexpr size_t upper_nonce_bytes = 4;

std::optional<pow::Hash256> hash_field(std::string_view hex) {
    return pow::hash_from_hex(pow::without_0x(hex));
}

/// Pools may drop its leading zeros.
std::optional<pow::Target> target_field(std::string_view hex) {
    std::string digits(pow::without_0x(hex));
    digits.insert(0, 64 - std::min<size_t>(digits.size(), 64), '0');
    const auto bytes = pow::hash_from_hex(digits);
    if (!bytes || bytes == pow::Hash256{}) return std::nullopt;
    return pow::Target(pow::reversed(*bytes));
}

std::optional<Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) {
    const auto bytes =
        converted(prefix, [](std::string_view hex) { return pow::from_hex(pow::without_0x(hex)); });
    if (!bytes || bytes->size() > upper_nonce_bytes) return std::nullopt;
    return Extranonce{*bytes, upper_nonce_bytes - bytes->size()};
}

std::string no_resume_id(const Json& /*first_of_result*/) {
    return "";
}

Message job_from(const Json& id, const Json& header_hash, const Json& seed, const Json& clean) {
    const auto hash_bytes = converted(header_hash, hash_field);
    const auto seed_bytes = converted(seed, hash_field);
    if (!id.is_string() || text(id).size() > max_job_id_bytes) return Garbage{"a job with a bad id"};
    if (!hash_bytes || !seed_bytes)
        return Garbage{"a job whose header hash or seed is not 32 bytes of hex; check the pool's algorithm"};
    if (!clean.is_boolean()) return Garbage{"a job whose clean flag is neither true nor false"};
    return Notify{.job = {.id = text(id), .clean = clean.get<bool>(), .header_hash = *hash_bytes},
                  .seed = *seed_bytes};
}

Message with_target(Message message, const Json& target) {
    auto* notify = std::get_if<Notify>(&message);
    if (notify == nullptr) return message;
    notify->target = converted(target, target_field);
    return notify->target ? message : Garbage{"a job whose target is zero, or not hex of up to 32 bytes"};
}

std::string nonce_digits(const Share& share) {
    const auto input = pow::dag::Input::unpacked(share.job->header(share.extranonce2));
    return formatted("{:016x}", input.with_lower_nonce(share.nonce).nonce);
}

std::string with_0x(pow::ByteView bytes) {
    return "0x" + pow::to_hex(bytes);
}

Json kawpow_subscribe(const platform::Endpoint& /*endpoint*/, const std::string& /*resume_id*/) {
    return Json::array({agent});
}

Message kawpow_notify(const Json& parameters) {
    Message message = with_target(job_from(element(parameters, 0), element(parameters, 1),
                                           element(parameters, 2), element(parameters, 4)),
                                  element(parameters, 3));
    auto* notify = std::get_if<Notify>(&message);
    if (notify == nullptr) return message;
    if (!element(parameters, 5).is_number_unsigned()) return Garbage{"a job whose height is no whole number"};
    notify->height = element(parameters, 5).get<uint64_t>();
    return message;
}

std::vector<std::string> kawpow_submit(const std::string& user, const Share& share) {
    return {user, share.job->id, "0x" + nonce_digits(share), with_0x(share.job->header_hash),
            with_0x(share.solution)};
}

Json ethereum_subscribe(const platform::Endpoint& /*endpoint*/, const std::string& /*resume_id*/) {
    return Json::array({agent, "EthereumStratum/1.0.0"});
}

Message ethereum_notify(const Json& parameters) {
    return job_from(element(parameters, 0), element(parameters, 2), element(parameters, 1),
                    element(parameters, 3));
}

std::vector<std::string> ethereum_submit(const std::string& user, const Share& share) {
    return {user, share.job->id, nonce_digits(share).substr(2 * share.job->extranonce.prefix.size())};
}

/// Its pools take shares of the last few jobs, so none is clean.
Message proxy_work(const Json& result) {
    return with_target(job_from(element(result, 0), element(result, 0), element(result, 1), false),
                       element(result, 2));
}

std::vector<std::string> proxy_submit(const std::string& /*user*/, const Share& share) {
    return {"0x" + nonce_digits(share), with_0x(share.job->header_hash), with_0x(share.solution)};
}

}  // namespace dag
}  // namespace

const Dialect kawpow_dialect = {dag::kawpow_subscribe, dag::no_resume_id,  dag::read_extranonce,
                                dag::kawpow_notify,    dag::kawpow_submit, dag::target_field};

const Dialect ethereum_dialect = {dag::ethereum_subscribe, dag::no_resume_id,    dag::read_extranonce,
                                  dag::ethereum_notify,    dag::ethereum_submit, dag::target_field};

const Dialect eth_proxy_dialect = {nullptr,         dag::no_resume_id, dag::read_extranonce,
                                   dag::proxy_work, dag::proxy_submit, dag::target_field};

}  // namespace adit::pool::stratum
