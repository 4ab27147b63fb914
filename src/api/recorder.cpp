#include "api/recorder.hpp"

#include <ctime>

namespace adit::api {
namespace {

constexpr const char* history_file = "history";
constexpr Duration sample_period = std::chrono::seconds(5);
/// Seldom, since a rig's disk is a USB stick.
constexpr Duration history_save_period = std::chrono::minutes(15);

}  // namespace

Recorder::Recorder(platform::Loop& loop, const std::string& state_dir,
                   std::function<rig::Snapshot()> snapshot, const platform::StateFile::Trouble& on_trouble)
    : snapshot_(std::move(snapshot)),
      file_(loop, state_dir, history_file, on_trouble),
      sample_timer_(loop, [this] { sample(); }),
      save_timer_(loop, [this] { file_.save(json()); }) {
    platform::load_state(
        state_dir, history_file, [this](const std::string& text) { history_ = History(text); }, on_trouble);
    sample_timer_.start(sample_period, sample_period);
    save_timer_.start(history_save_period, history_save_period);
}

const std::string& Recorder::json() {
    if (json_.empty()) json_ = history_.json(std::time(nullptr));
    return json_;
}

void Recorder::sample() {
    history_.add(snapshot_(), std::time(nullptr));
    json_.clear();
}

}  // namespace adit::api
