#include "cli/session.hpp"
#include "platform/format.hpp"

namespace adit::cli {

int devices(const Options& options) {
    const Session session(options.device, Session::WithoutCard::use_cpu, /*keep_unusable=*/true);
    for (const rig::Device& device : session.devices()) {
        const backend::DeviceInfo& card = device.info;
        std::string line = formatted("{}  {}", device.index, card.name);
        if (card.is_card()) {
            line += formatted("  {}  {}  {} MiB  {}", card.pci, card.target, card.memory_mib, card.uuid);
        }
        if (!card.problem.empty()) line += "  unusable: " + card.problem;
        print(line + '\n');
    }
    return 0;
}

}  // namespace adit::cli
