#pragma once

#include <string>

namespace adit::platform {

/// The name as the system's database spells it, such as "Europe/Berlin". Throws std::invalid_argument.
std::string find_time_zone(const std::string& name);

/// For all local times of this process from now on. Empty is the zone that it started with. The first call
/// must come before any thread that reads the environment.
void use_time_zone(const std::string& name);

}  // namespace adit::platform
