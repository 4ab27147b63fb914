#include "algo/bitcoin/solo/block_sender.hpp"

#include "algo/bitcoin/solo/block.hpp"
#include "platform/backoff.hpp"
#include "platform/log.hpp"
#include "pool/json_fields.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

constexpr size_t max_waiting = 16;
constexpr size_t max_remembered = 64;

/// Empty for a block that is accepted: submitblock then gives null, and getwork true.
std::string read_objection(const Call::Answer& answer) {
    if (answer.result.is_null() || answer.result == true) return "";
    return answer.secrets.quoted(text(answer.result).empty() ? "no reason given" : text(answer.result));
}

}  // namespace

BlockSender::Block::Block(BlockSender& sender, const Share& share)
    : previous(Job::of(*share.job).previous_block),
      receipt(share.receipt(sender.loop_.now())),
      call(sender.loop_, sender.settings_),
      retry_timer(sender.loop_, [this, &sender] { sender.try_to_send(*this); }) {
    const BlockBody& body = *Job::of(*share.job).block_body;
    name =
        body.height ? formatted("block {}", *body.height) : formatted("block with nonce {:08x}", share.nonce);
    const std::string hex = block_hex(share);
    const std::string options = body.work_id.empty() ? "" : "," + json_text({{"workid", body.work_id}});
    request = {Job::of(*share.job).given_root ? "getwork" : "submitblock",
               formatted(R"(["{}"{}])", hex, options), sender.timeouts_.reply};
    log::write_whole(formatted("{}: found {}", sender.settings_.label(), name), hex);
}

BlockSender::BlockSender(platform::Loop& loop, const Settings& settings, const Timeouts& timeouts,
                         std::function<void(const Verdict&)> on_verdict)
    : loop_(loop), settings_(settings), timeouts_(timeouts), on_verdict_(std::move(on_verdict)) {}

BlockSender::~BlockSender() {
    for (const Block& block : waiting_)
        log::warning("{}: stopping with no verdict on {}; the log has it whole", settings_.label(),
                     block.name);
}

bool BlockSender::send(const Share& share) {
    const pow::Hash256& previous = Job::of(*share.job).previous_block;
    if (std::ranges::count(built_on_, previous) + std::ranges::count(waiting_, previous, &Block::previous) >
        0)
        return false;
    if (waiting_.size() == max_waiting) {
        log::error("{}: giving up on {}, as {} newer ones wait; the log has it whole", settings_.label(),
                   waiting_.front().name, max_waiting);
        waiting_.pop_front();
    }
    try_to_send(waiting_.emplace_back(*this, share));
    return true;
}

void BlockSender::note_job(const Job& job) {
    std::erase(built_on_, job.previous_block);
    for (Block& block : waiting_) {
        if (block.retry_timer.running()) block.retry_timer.start({});
    }
}

void BlockSender::try_to_send(Block& block) {
    const auto on_objection = [this, &block](const std::string& objection) {
        // An earlier try got through, and only its answer was lost.
        const bool accepted = objection.empty() || (objection == R"("duplicate")" && block.failed_tries > 0);
        settle(block, accepted ? "" : objection);
    };
    block.call.start(block.request, read_objection, on_objection, [this, &block](const Fault& fault) {
        const bool unheard = fault.kind == Fault::Kind::away || fault.kind == Fault::Kind::login;
        unheard ? retry(block, fault) : settle(block, fault.text);
    });
}

/// Often while the block has a chance, and then ever more rarely.
void BlockSender::retry(Block& block, const Fault& fault) {
    if (block.failed_tries++ == 0)
        log::warning("{}: cannot hand over {}: {}; trying until it answers", settings_.label(), block.name,
                     fault.text);
    block.retry_timer.start(std::clamp((loop_.now() - block.receipt.sent_at) / 20, platform::Backoff::first,
                                       platform::Backoff::longest));
}

void BlockSender::settle(const Block& block, const std::string& objection) {
    const Verdict verdict{.receipt = block.receipt, .accepted = objection.empty(), .reason = objection};
    if (verdict.accepted) {
        log::info("{}: {} accepted", settings_.label(), block.name);
        if (built_on_.size() == max_remembered) built_on_.pop_front();
        built_on_.push_back(block.previous);
    } else {
        log::error("{}: {} rejected: {}", settings_.label(), block.name, objection);
    }
    waiting_.remove_if([&block](const Block& each) { return &each == &block; });
    on_verdict_(verdict);
}

}  // namespace adit::algo::bitcoin::solo
