#include "demo/pool.hpp"

#include "platform/format.hpp"

namespace adit::demo {
namespace {

using Json = nlohmann::json;

constexpr double shares_per_second = 5;
constexpr size_t jobs_kept = 16;
constexpr uint32_t heights = 7500;  ///< Those of the first epoch.
constexpr size_t max_line_bytes = 4096;

std::string call(const char* method, const Json& parameters) {
    return Json{{"id", nullptr}, {"method", method}, {"params", parameters}}.dump();
}

}  // namespace

Pool::Pool(platform::Loop& loop, const algo::Algorithm& algorithm, std::function<double()> miner_rate)
    : loop_(loop),
      algorithm_(algorithm),
      miner_rate_(std::move(miner_rate)),
      listener_(loop, platform::listen_on_address({"127.0.0.1"}),
                [this](platform::Descriptor socket) { accept(std::move(socket)); }),
      job_timer_(loop, [this] { send_job(); }) {}

void Pool::accept(platform::Descriptor socket) {
    if (miner_) return;
    const auto hang_up = [this] {
        job_timer_.stop();
        miner_.reset();
    };
    const auto on_line = [this, hang_up](std::string_view line) {
        try {
            answer(line);
        } catch (const Json::exception&) {
            hang_up();
        }
    };
    miner_.emplace(loop_, std::move(socket), max_line_bytes,
                   platform::Channel::Events{.on_line = on_line, .on_closed = hang_up});
}

void Pool::answer(std::string_view line) {
    const Json request = Json::parse(line);
    const auto method = request.at("method").get<std::string>();
    Json reply = {{"id", request.at("id")}, {"result", true}, {"error", nullptr}};
    if (method == "mining.subscribe") {
        reply["result"] = dialect_.subscription;
    } else if (method == "mining.authorize") {
        job_timer_.start({}, std::chrono::seconds(1));
    } else if (method == "mining.submit") {
        const std::string fault = judge(request.at("params").get<std::vector<std::string>>());
        reply["result"] = fault.empty();
        if (!fault.empty()) reply["error"] = {20, fault, nullptr};
    }
    miner_->send(reply.dump());
}

void Pool::send_job() {
    // Until the rate is known, the difficulty is one at which hardly any share is found.
    const double fitting = miner_rate_() / shares_per_second / algorithm_.share_target(1).expected_hashes();
    const double wanted = fitting > 0 ? fitting : 1000 * algorithm_.conventions.difficulty_multiplier;
    const bool retarget = wanted > 2 * difficulty_ || wanted < difficulty_ / 2;
    if (retarget) difficulty_ = wanted;

    if (jobs_.size() == jobs_kept) jobs_.pop_front();
    const pool::Job& job = jobs_.emplace_back(make_job());
    if (retarget) miner_->send(std::apply(call, dialect_.target_call(job)));
    miner_->send(call("mining.notify", dialect_.notify_parameters(job)));
}

pool::Job Pool::make_job() {
    const auto random_hash = [this] {
        pow::Hash256 hash{};
        std::ranges::generate(hash, [this] { return static_cast<uint8_t>(random_()); });
        return hash;
    };
    pool::Job job{.id = formatted("{:08x}", random_()),
                  .algorithm = &algorithm_,
                  .version = 0x20000000,
                  .extranonce = dialect_.extranonce,
                  .merkle_branch = {random_hash()},
                  .time = static_cast<uint32_t>(std::time(nullptr)),
                  .bits = 0x1703a30c,
                  .reward = 512,
                  .difficulty = difficulty_,
                  .target = algorithm_.share_target(difficulty_),
                  .personalization = "BgoldPoW",
                  .header_hash = random_hash(),
                  .height = jobs_.empty() ? 0 : (jobs_.back().height + 1) % heights};
    pow::append(job.coinbase_start, random_hash());
    pow::append(job.coinbase_end, random_hash());
    if (algorithm_.is_equihash()) job.given_root = random_hash();
    return job;
}

std::string Pool::judge(const std::vector<std::string>& parameters) {
    const auto job = std::ranges::find(jobs_, parameters.size() > 1 ? parameters[1] : "", &pool::Job::id);
    if (job == jobs_.end()) return "job not found";
    const Judgement judgement = dialect_.hash_share(*job, parameters);
    const auto* hash = std::get_if<pow::Hash256>(&judgement);
    if (hash == nullptr) return std::get<std::string>(judgement);
    if (!job->target.is_met_by(*hash)) return "low difficulty share";
    return seen_.insert(*hash).second ? "" : "duplicate share";
}

}  // namespace adit::demo
