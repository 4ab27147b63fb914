#include "rig/watchdog/watchdog_state.hpp"

#include "platform/json.hpp"
#include "rig/watchdog/overclock.hpp"

namespace adit::rig {
namespace {

constexpr const char* watchdog_file = "watchdog";

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchdogState::BackOff, overclock, steps)

WatchdogState::WatchdogState(const platform::StateFolder& state) : file_(state, watchdog_file) {
    const auto read = [this](const std::string& text) {
        const nlohmann::json json = nlohmann::json::parse(text);
        reboots_ = json.at("reboots");
        back_offs_ = json.at("back_offs");
        for (auto& [uuid, back_off] : back_offs_)
            back_off.steps = std::clamp(back_off.steps, 0, back_off_steps);
    };
    file_.load(read);
}

void WatchdogState::set_reboots(size_t count, platform::StateFile::Saved on_saved) {
    reboots_ = count;
    file_.save(text(), std::move(on_saved));
}

WatchdogState::BackOff WatchdogState::back_off(const std::string& uuid) const {
    const auto found = back_offs_.find(uuid);
    return found != back_offs_.end() ? found->second : BackOff{};
}

void WatchdogState::set_back_off(const std::string& uuid, const BackOff& back_off) {
    back_offs_[uuid] = back_off;
    file_.save(text());
}

std::string WatchdogState::text() const {
    return platform::json_line({{"reboots", reboots_}, {"back_offs", back_offs_}}) + '\n';
}

}  // namespace adit::rig
