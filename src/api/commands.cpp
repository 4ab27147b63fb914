#include "api/commands.hpp"

#include "api/status_json.hpp"

namespace adit::api {
namespace {

std::string tuner_answer(rig::Tuner& tuner, const std::string& order) {
    try {
        return tune::encode(tuner.obey(tune::decode_order(order)));
    } catch (const std::invalid_argument& error) {
        throw config::Error(std::string("the order to tune is refused: ") + error.what());
    }
}

std::string pause_answer(rig::Supervisor& supervisor, bool paused, const std::vector<std::string>& names) {
    const std::set<size_t> cards = supervisor.set_paused(paused, names);
    const std::string whose = names.empty() ? "" : rig::cards_text(cards) + ": ";
    if (paused) return whose + "paused until 'adit resume' or a restart";
    if (supervisor.paused_by_schedule()) return whose + "resumed, but the schedule still pauses it";
    std::set<size_t> resting;
    for (const rig::DeviceSnapshot& card : supervisor.snapshot().devices) {
        if (cards.contains(card.index) && card.paused_by == "loss") resting.insert(card.index);
    }
    return whose + "resumed" +
           (resting.empty() ? "" : ", but pause_at_loss still rests " + rig::cards_text(resting));
}

}  // namespace

rig::Snapshot whole_snapshot(const rig::Supervisor& supervisor, const rig::LiveConfig& config) {
    rig::Snapshot snapshot = supervisor.snapshot();
    snapshot.config = config.snapshot();
    rig::add_notices(snapshot);
    return snapshot;
}

void execute(const Request& request, rig::Supervisor& supervisor, rig::LiveConfig& config,
             const ControlServer::Reply& reply) {
    const auto succeed = [reply](const rig::LiveConfig::Outcome& outcome) {
        reply(answer_line({outcome.text, outcome.warnings}));
    };
    const auto trial_noted = [succeed](const std::optional<std::string>& failure) {
        if (!failure) return succeed({"noted"});
        succeed({"not noted", {"a reboot during the trial would keep the new config, since " + *failure}});
    };
    try {
        switch (request.command) {
            case Request::Command::status: return reply(status_json(whole_snapshot(supervisor, config)));
            case Request::Command::incidents: return reply(rig::incidents_json(supervisor.incidents().all()));
            case Request::Command::pause: return succeed({pause_answer(supervisor, true, request.devices)});
            case Request::Command::resume: return succeed({pause_answer(supervisor, false, request.devices)});
            case Request::Command::reload: return succeed(config.reload());
            case Request::Command::tune: return succeed({tuner_answer(supervisor.tuner(), request.order)});
            case Request::Command::check: return succeed(config.check(request.config_text));
            case Request::Command::trial:
                return config.announce_trial(request.config_text, from_seconds(request.seconds), trial_noted);
        }
    } catch (const config::Error& error) {
        reply(answer_line({.error = error.what(), .bad_config = true}));
    }
}

}  // namespace adit::api
