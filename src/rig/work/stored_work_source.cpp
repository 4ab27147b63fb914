#include "rig/work/stored_work_source.hpp"

#include "platform/json.hpp"

namespace adit::rig {
namespace {

/// For a pool with many jobs, since a rig's disk is a USB stick.
constexpr Duration slow_save_delay = std::chrono::seconds(15);

uint64_t milliseconds_since_1970() {
    const auto time = std::chrono::system_clock::now().time_since_epoch();
    return static_cast<uint64_t>(std::chrono::duration_cast<std::chrono::milliseconds>(time).count());
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkSource::Claim, header, start, count)

StoredWorkSource::StoredWorkSource(const platform::StateFolder& state)
    : source_(milliseconds_since_1970()),
      file_(state, "nonces"),
      save_timer_(state.loop, [this] { save(true); }) {
    file_.load([this](const std::string& text) { source_.respect(nlohmann::json::parse(text)); });
}

StoredWorkSource::~StoredWorkSource() {
    if (has_claimed_) save(false);
}

std::optional<Task> StoredWorkSource::next(const pool::JobPointer& job, uint64_t nonces_wanted) {
    std::optional<Task> task = source_.next(job, nonces_wanted, milliseconds_since_1970());
    if (source_.take_claims_changed() && !save_timer_.running()) {
        has_claimed_ = true;
        save_timer_.start(quick_saves_.allow(Clock::now()) ? Duration{} : slow_save_delay);
    }
    return task;
}

void StoredWorkSource::save(bool ahead) {
    file_.save(platform::json_line(source_.claims(ahead)) + '\n');
}

}  // namespace adit::rig
