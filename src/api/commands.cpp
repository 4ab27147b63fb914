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

}  // namespace

rig::Snapshot whole_snapshot(const rig::Supervisor& supervisor, const rig::LiveConfig& config) {
    rig::Snapshot snapshot = supervisor.snapshot();
    snapshot.config = config.snapshot();
    const std::vector<std::string> more = rig::notices(snapshot);
    snapshot.notices.insert(snapshot.notices.begin(), more.begin(), more.end());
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
            case Request::Command::pause:
                supervisor.set_paused(true);
                return succeed({"paused until 'adit resume' or a restart"});
            case Request::Command::resume:
                supervisor.set_paused(false);
                return succeed({supervisor.paused_by_schedule() ? "resumed, but the schedule still pauses it"
                                                                : "resumed"});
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
