#include "rig/work/stored_dialect_memory.hpp"

#include "platform/json.hpp"

namespace adit::pool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PoolFacts, dialect, unknown, takes_rate_reports)

}  // namespace adit::pool

namespace adit::rig {

StoredDialectMemory::StoredDialectMemory(const platform::StateFolder& state) : file_(state, "dialects") {
    file_.load([this](const std::string& text) {
        memory_.pools = nlohmann::json::parse(text).get<decltype(memory_.pools)>();
    });
    memory_.on_change = [this] { file_.save(platform::json_line(nlohmann::json(memory_.pools)) + '\n'); };
}

}  // namespace adit::rig
