// What the chat services are told.
#pragma once

#include "config/alerts.hpp"
#include "rig/alerts/trouble_board.hpp"

namespace adit::rig::alerts {

/// The text as this service has to be given it, so that it mentions nobody and forms no link, command or
/// markup. A mark that could start one is put in brackets, as in "pool[.]example".
std::string defused(std::string_view text, config::AlertTarget::Service service);

/// A line for each trouble, defused and within the service's limit of length.
std::string compose(const TroubleBoard::News& news, const std::string& rig_name,
                    config::AlertTarget::Service service, Instant now);

/// What `adit alert --test` sends to a target.
std::string test_message(const std::string& rig_name, config::AlertTarget::Service service);

}  // namespace adit::rig::alerts
