#include "demo/pool.hpp"

#include "platform/format.hpp"

namespace adit::demo {
namespace {

constexpr double shares_per_second = 5;
constexpr size_t jobs_kept = 16;
constexpr size_t max_line_bytes = 4096;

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
    if (dialect_->is_login(request)) job_timer_.start({}, std::chrono::seconds(1));
    const std::optional<std::string> job_id = dialect_->job_id_of(request);
    miner_->send(dialect_->reply(request, job_id ? judge(*job_id, request) : "").dump());
}

void Pool::send_job() {
    // Until the rate is known, the difficulty is one at which hardly any share is found.
    const double fitting =
        miner_rate_() / shares_per_second / algorithm_.work_for(algorithm_.share_target(1));
    const double wanted = fitting > 0 ? fitting : 1000 * algorithm_.difficulty_multiplier;
    const bool retarget = wanted > 2 * difficulty_ || wanted < difficulty_ / 2;
    if (retarget) difficulty_ = wanted;

    if (jobs_.size() == jobs_kept) jobs_.pop_front();
    pool::Job& job = *jobs_.emplace_back(dialect_->make_job(random_, jobs_made_++));
    job.id = formatted("{:08x}", random_());
    job.algorithm = &algorithm_;
    job.difficulty = difficulty_;
    job.target = algorithm_.share_target(difficulty_);
    for (const Json& message : dialect_->announce(job, retarget)) miner_->send(message.dump());
}

std::string Pool::judge(const std::string& job_id, const Json& request) {
    const auto job = std::ranges::find(jobs_, job_id, &pool::Job::id);
    if (job == jobs_.end()) return "job not found";
    const Judgement judgement = dialect_->hash_share(**job, request);
    const auto* hash = std::get_if<pow::Hash256>(&judgement);
    if (hash == nullptr) return std::get<std::string>(judgement);
    if (!(*job)->target.is_met_by(*hash)) return "low difficulty share";
    return seen_.insert(*hash).second ? "" : "duplicate share";
}

}  // namespace adit::demo
