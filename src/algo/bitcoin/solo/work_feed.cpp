#include "algo/bitcoin/solo/work_feed.hpp"

#include <random>

#include "algo/bitcoin/solo/address.hpp"
#include "pool/json_fields.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// While a long poll watches for blocks, asking only brings newer transactions and shows that the node lives.
constexpr Duration slow_refresh = std::chrono::seconds(30);
constexpr Duration quick_refresh = std::chrono::seconds(2);

/// Between long polls that bring no new block.
constexpr Duration long_poll_pause = std::chrono::milliseconds(250);

Json template_request() {
    // Litecoin insists on "mweb", and other nodes ignore rules that they do not have.
    return {{"rules", Json::array({"mweb", "segwit"})},
            {"capabilities", Json::array({"longpoll", "workid", "coinbasevalue", "coinbasetxn",
                                          "coinbase/append", "proposal"})}};
}

/// Empty for none. A proposal can lose a race with a new block, which says nothing against it.
std::string read_fault_found(const Call::Answer& answer) {
    const std::string verdict = text(answer.result);
    const bool finds_fault = !verdict.empty() && !verdict.starts_with("inconclusive") &&
                             !verdict.starts_with("stale") && verdict != "bad-prevblk";
    return finds_fault ? answer.secrets.quoted(verdict) : "";
}

}  // namespace

WorkFeed::WorkFeed(platform::Loop& loop, const Settings& settings, const Timeouts& timeouts, Events events)
    : settings_(settings),
      timeouts_(timeouts),
      events_(std::move(events)),
      extranonce_prefix_(extranonce_prefix_bytes),
      call_(loop, settings),
      refresh_timer_(loop, [this] { refresh(); }),
      long_call_(loop, settings),
      long_poll_timer_(loop, [this] { start_long_poll(); }) {
    pow::store_le<uint32_t>(extranonce_prefix_.data(), std::random_device{}());
    const std::string& address = settings_.node->address;
    if (HeaderAlgorithm::of(*settings_.algorithm).conventions.has_vote) {
        turn_to_getwork({Fault::Kind::refusal, "a header with a vote needs getwork, which this node lacks"});
    } else if (address.empty()) {
        fetch();
    } else {
        const auto on_script = [this](pow::Bytes script) {
            own_script_ = std::move(script);
            fetch();
        };
        look_up_script(call_, address, timeout(), on_script, [this](const Fault& fault) {
            fault.kind == Fault::Kind::unknown_method ? turn_to_getwork(fault) : fail(fault);
        });
    }
}

void WorkFeed::refresh() {
    if (!ended_ && !call_.running()) fetch();
}

void WorkFeed::fetch() {
    const auto on_fault = [this](const Fault& fault) {
        if (fault.kind != Fault::Kind::unknown_method) return fail(fault);
        why_getwork_ ? fail(*why_getwork_) : turn_to_getwork(fault);
    };
    ask(
        call_, {}, [this](Offer offer) { take(std::move(offer)); }, on_fault);
}

void WorkFeed::ask(Call& call, const std::optional<LongPoll>& long_poll,
                   const std::function<void(Offer)>& on_offer,
                   const std::function<void(const Fault&)>& on_fault) {
    // A long poll is never given up for its age: the node would keep a thread waiting for each, and has four.
    const Duration limit = long_poll ? Duration{} : timeout();
    const std::string path = long_poll ? long_poll->url : "";
    const HeaderAlgorithm* algorithm = &HeaderAlgorithm::of(*settings_.algorithm);
    if (why_getwork_) {
        const auto read = [algorithm, vote = settings_.vote, long_poll](const Call::Answer& answer) {
            Offer offer = read_getwork(answer.result, *algorithm, vote);
            offer.long_poll =
                answer.long_poll_header.empty() ? long_poll : LongPoll{answer.long_poll_header, ""};
            return offer;
        };
        return call.start({"getwork", "[]", limit, path}, read, on_offer, on_fault);
    }
    Json request = template_request();
    if (long_poll) request["longpollid"] = long_poll->id;
    const auto read = [algorithm, has_address = !own_script_.empty()](const Call::Answer& answer) {
        return read_template(answer.result, *algorithm, has_address, answer.secrets);
    };
    call.start({"getblocktemplate", json_text(Json::array({request})), limit, path}, read, on_offer,
               on_fault);
}

void WorkFeed::turn_to_getwork(const Fault& why) {
    why_getwork_ = why;
    fetch();
}

void WorkFeed::take(Offer offer) {
    call_.cancel();  // its answer could be older than this one
    if (offer.order && own_script_.empty())
        return turn_to_getwork({Fault::Kind::refusal,
                                "it needs an address for the reward; set address, or give --coinbase-addr"});
    const pow::Bytes coinbase = offer.job.coinbase({});
    if (!offer.order && !settings_.node->address.empty() &&
        std::search(coinbase.begin(), coinbase.end(), own_script_.begin(), own_script_.end()) ==
            coinbase.end()) {
        warn_once(
            "it makes the coinbase itself, so the reward goes where it chooses and not to the configured "
            "address");
    }
    long_poll_ = on_own_host(offer.long_poll);
    offer_ = std::move(offer);
    complete_offer();
}

void WorkFeed::complete_offer() {
    Job& job = offer_.job;
    if (offer_.order) {
        for (Payment& payee : offer_.order->payees) {
            if (!payee.script.empty()) continue;
            const auto on_script = [this, &payee](pow::Bytes script) {
                payee.script = std::move(script);
                complete_offer();
            };
            return look_up_script(call_, payee.address, timeout(), on_script, [this](const Fault& fault) {
                fail({fault.kind, "its template has a payee, but " + fault.text});
            });
        }
        try {
            write_coinbase(job, *offer_.order, own_script_);
        } catch (const Fault& fault) {
            return fail(fault);
        }
    }
    if (job.extranonce.free_bytes > 0) job.extranonce.prefix = extranonce_prefix_;
    job.node = &settings_;
    job.difficulty = job.target.expected_hashes() / pow::Target::from_difficulty(1).expected_hashes();
    job.is_refill = last_job_ && job.previous_block == last_job_->previous_block && !job.clean &&
                    job.extranonce.free_bytes == 0;
    const auto finished = std::make_shared<const Job>(std::move(job));
    offer_.takes_proposals && !last_job_ ? propose(finished) : announce(finished);
}

/// The node checks a block in all but its proof of work, so that a rule that adit misses shows now, and not
/// when the first block is found.
void WorkFeed::propose(const JobPointer& job) {
    Json request = template_request();
    request["mode"] = "proposal";
    request["data"] = block_hex({.job = job, .extranonce2 = pow::Bytes(job->extranonce.free_bytes)});
    if (!job->block_body->work_id.empty()) request["workid"] = job->block_body->work_id;
    const auto on_verdict = [this, job](const std::string& verdict) {
        if (verdict.empty()) return announce(job);
        fail({Fault::Kind::refusal, "it would reject adit's blocks: " + verdict});
    };
    call_.start({"getblocktemplate", json_text(Json::array({std::move(request)})), timeout()},
                read_fault_found, on_verdict, [this](const Fault& fault) { fail(fault); });
}

void WorkFeed::announce(const JobPointer& job) {
    const JobPointer last = std::exchange(last_job_, job);
    const bool new_block = !last || last->previous_block != job->previous_block;
    if (!long_poll_timer_.running() && (new_block || !long_call_.running())) start_long_poll();
    const bool watched = long_poll_ && long_poll_works_ && job->extranonce.free_bytes > 0;
    refresh_timer_.start(watched ? slow_refresh : quick_refresh);
    if (new_block || last->first_input() != job->first_input() || last->target != job->target)
        events_.on_job(job);
}

/// The call carries the password, so it goes nowhere but to the configured node.
std::optional<LongPoll> WorkFeed::on_own_host(std::optional<LongPoll> long_poll) {
    if (!long_poll) return long_poll;
    std::string& url = long_poll->url;
    const std::string origin = settings_.endpoint.web_origin();
    if (url.starts_with(origin)) url.erase(0, origin.size());
    if (url.empty() || url.starts_with('/')) return long_poll;
    warn_once("ignored a long poll at another address; asking every 2 s instead");
    return std::nullopt;
}

void WorkFeed::start_long_poll() {
    if (!long_poll_) return long_call_.cancel();
    ask(
        long_call_, long_poll_, [this](Offer offer) { long_poll_answered(std::move(offer)); },
        [this](const Fault& /*fault*/) { long_poll_failed(); });
}

void WorkFeed::long_poll_answered(Offer offer) {
    const bool new_block = offer.job.previous_block != last_job_->previous_block;
    long_poll_works_ = new_block || (offer.long_poll && long_poll_ && offer.long_poll->id != long_poll_->id);
    if (long_poll_works_) long_poll_backoff_.reset();
    if (!new_block) long_poll_timer_.start(long_poll_works_ ? long_poll_pause : long_poll_backoff_.next());
    take(std::move(offer));
}

/// An ordinary call shows whether the node itself is at fault.
void WorkFeed::long_poll_failed() {
    long_poll_works_ = false;
    long_poll_timer_.start(long_poll_backoff_.next());
    refresh();
}

void WorkFeed::warn_once(const std::string& text) {
    if (warnings_.insert(text).second) events_.on_warning(text);
}

void WorkFeed::fail(const Fault& fault) {
    ended_ = true;
    call_.cancel();
    long_call_.cancel();
    long_poll_timer_.stop();
    events_.on_fault(fault);
}

}  // namespace adit::algo::bitcoin::solo
