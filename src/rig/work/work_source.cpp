#include "rig/work/work_source.hpp"

namespace adit::rig {
namespace {

/// With this many bytes the counter takes years to come round, and each task gets a whole input.
constexpr size_t ample_extranonce_bytes = 4;
constexpr size_t max_ledgers = 4096;
constexpr size_t max_claims = 16;

/// The start of a new job goes round its nonces in this time. A rig that is slower than that starts ahead of
/// where it was before a restart, also with no state folder.
constexpr uint64_t round_ms = 240'000;

/// A claim reaches this many tasks ahead, which is about a minute, and at least this part of the job.
constexpr uint64_t tasks_claimed = 240;
constexpr uint64_t most_claims_in_a_job = 32;

Task make_task(const pool::JobPointer& job, uint64_t extranonce2, uint64_t first_nonce, uint64_t count) {
    Task task{.work = {}, .job = job, .extranonce2 = pow::Bytes(job->extranonce.free_bytes)};
    for (uint8_t& byte : task.extranonce2) {
        byte = static_cast<uint8_t>(extranonce2);
        extranonce2 >>= 8;
    }
    task.work.algorithm = job->algorithm->name;
    task.work.input = job->input(task.extranonce2);
    task.work.target = job->target;
    task.work.first_nonce = static_cast<uint32_t>(job->nonces().first + first_nonce);
    task.work.count = count;
    return task;
}

}  // namespace

std::optional<Task> WorkSource::next(const pool::JobPointer& job, uint64_t nonces_wanted, uint64_t now_ms) {
    const size_t free_bytes = job->extranonce.free_bytes;
    const uint64_t nonces = job->nonces().count;
    if (free_bytes >= ample_extranonce_bytes) return make_task(job, counter_++, 0, nonces);

    const uint64_t all = nonces << (8 * free_bytes);
    const double turn = static_cast<double>(now_ms % round_ms) / round_ms;
    Ledger& ledger = ledger_for(job->first_input(), static_cast<uint64_t>(turn * static_cast<double>(all)));
    if (ledger.used >= all) return std::nullopt;

    const uint64_t first = (ledger.start + ledger.used) % all;
    const uint64_t count =
        std::clamp<uint64_t>(nonces_wanted, 1, std::min(nonces - first % nonces, all - ledger.used));
    ledger.used += count;
    // A node never gives the same header again.
    if (free_bytes == 0 && job->node == nullptr && ledger.used > ledger.claimed) {
        ledger.claimed =
            std::min(all, ledger.used + std::max(count * tasks_claimed, all / most_claims_in_a_job));
        claims_changed_ = true;
    }
    return make_task(job, first / nonces, first % nonces, count);
}

WorkSource::Ledger& WorkSource::ledger_for(const pow::Bytes& first_input, uint64_t start) {
    if (const auto known = ledgers_.find(first_input); known != ledgers_.end()) return known->second;
    if (ledgers_.size() == max_ledgers)
        ledgers_.erase(
            std::ranges::min_element(ledgers_, {}, [](const auto& entry) { return entry.second.age; }));
    return ledgers_[first_input] = {.age = counter_++, .start = start};
}

std::vector<WorkSource::Claim> WorkSource::claims(bool ahead) const {
    std::map<uint64_t, Claim> by_age;
    for (const auto& [header, ledger] : ledgers_) {
        if (ledger.claimed > 0)
            by_age[ledger.age] = {header, ledger.start, ahead ? ledger.claimed : ledger.used};
        if (by_age.size() > max_claims) by_age.erase(by_age.begin());
    }
    std::vector<Claim> newest;
    newest.reserve(by_age.size());
    for (auto& [age, claim] : by_age) newest.push_back(std::move(claim));
    return newest;
}

void WorkSource::respect(const std::vector<Claim>& claims) {
    for (const Claim& claim : claims) {
        Ledger& ledger = ledger_for(claim.header, claim.start);
        ledger.used = ledger.claimed = claim.count;
    }
}

}  // namespace adit::rig
