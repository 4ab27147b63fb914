// The first line is a request to ccminer's API. The rest is its config file.
#include "api/ccminer_reply.hpp"
#include "config/import.hpp"
#include "fuzz/fuzz.hpp"

using namespace adit;

void fuzz(std::string_view input) {
    const std::string line(input.substr(0, input.find('\n')));
    const rig::Snapshot snapshot{.pools = {{.name = line}}, .devices = {{.name = line, .pci = line}}};
    const std::string reply = api::ccminer_reply(line, snapshot, 0);
    require(reply.empty() || (api::is_whole_ccminer_request(line) && reply.find('\0') == reply.size() - 1));
    try {
        config::import_ccminer(input.substr(line.size()), "ccminer.conf");
    } catch (const config::Error&) {
        return;
    }
}
