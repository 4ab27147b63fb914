#pragma once

#include "api/control.hpp"
#include "rig/live_config.hpp"

namespace adit::api {

rig::Snapshot whole_snapshot(const rig::Supervisor& supervisor, const rig::LiveConfig& config);

/// Does what the owner asks over the control socket.
void execute(const Request& request, rig::Supervisor& supervisor, rig::LiveConfig& config,
             const ControlServer::Reply& reply);

}  // namespace adit::api
