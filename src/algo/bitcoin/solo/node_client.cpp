#include "algo/bitcoin/solo/node_client.hpp"

#include "platform/log.hpp"

namespace adit::algo::bitcoin::solo {

bool NodeClient::submit(const Share& share) {
    if (share.job->node != &settings_) return false;
    if (sender_.send(share)) return true;
    if (second_blocks_.allow(Clock::now()))
        log::info("{}: a second block for the same height is not sent", settings_.label());
    return false;
}

bool NodeClient::ask_for_work() {
    if (feed_) feed_->refresh();
    return true;
}

void NodeClient::connect() {
    feed_.emplace(loop_, settings_, timeouts_,
                  WorkFeed::Events{.on_job =
                                       [this](const JobPointer& job) {
                                           sender_.note_job(*job);
                                           got_job(job);
                                       },
                                   .on_warning =
                                       [this](const std::string& text) {
                                           if (may_log()) log::warning("{}: {}", settings_.label(), text);
                                       },
                                   .on_fault = [this](const Fault& fault) { feed_failed(fault); }});
}

void NodeClient::judged(const Verdict& verdict) {
    ask_for_work();
    got_verdict(verdict);
}

void NodeClient::feed_failed(const Fault& fault) {
    if (fault.may_pass()) return failed(fault.text);
    if (fault.kind != Fault::Kind::login) return refused(fault.text);
    refused(fault.text + (settings_.node->cookie_file.empty()
                              ? "; check user, password and the node's rpcallowip"
                              : "; check cookie_file and the node's rpcallowip"));
}

}  // namespace adit::algo::bitcoin::solo

const adit::pool::NodeClientFactory* adit::algo::bitcoin::HeaderAlgorithm::node_client() const {
    static constexpr pool::NodeClientFactory factory{
        [](platform::Loop& loop, pool::Settings settings, const pool::Timeouts& timeouts,
           pool::Client::Events events) -> std::unique_ptr<pool::Client> {
            return std::make_unique<solo::NodeClient>(loop, std::move(settings), timeouts, std::move(events));
        }};
    return &factory;
}
