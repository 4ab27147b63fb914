#include "api/recorder.hpp"

#include <ctime>

namespace adit::api {
namespace {

constexpr const char* history_file = "history";
constexpr Duration sample_period = std::chrono::seconds(5);
/// Seldom, since a rig's disk is a USB stick.
constexpr Duration history_save_period = std::chrono::minutes(15);

}  // namespace

Recorder::Recorder(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot)
    : snapshot_(std::move(snapshot)),
      file_(state, history_file),
      sample_timer_(state.loop, [this] { sample(); }),
      save_timer_(state.loop, [this] { save(); }) {
    file_.load([this](const std::string& text) { history_ = History(text); });
    sample_timer_.start(sample_period, sample_period);
    save_timer_.start(history_save_period, history_save_period);
}

const std::string& Recorder::json() {
    if (json_.empty()) json_ = history_.json(std::time(nullptr));
    return json_;
}

void Recorder::save() {
    file_.save(history_.stored_json(std::time(nullptr)));
}

void Recorder::sample() {
    history_.add(snapshot_(), std::time(nullptr));
    json_.clear();
}

}  // namespace adit::api
