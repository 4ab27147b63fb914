#include "rig/work/stored_dialect_memory.hpp"

#include <filesystem>

#include "platform/json.hpp"

namespace adit::pool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PoolFacts, dialect, unknown, takes_rate_reports)

}  // namespace adit::pool

namespace adit::rig {

StoredDialectMemory::StoredDialectMemory(const platform::StateFolder& state)
    : socket_folder_{state.loop, ""} {
    if (!state.path.empty()) open(state, "dialects");
}

void StoredDialectMemory::store_beside(const std::string& socket) {
    if (file_ || socket.empty()) return;
    const std::filesystem::path path = std::filesystem::absolute(socket);
    socket_folder_.path = path.parent_path();
    open(socket_folder_, path.filename().string() + ".dialects");
}

void StoredDialectMemory::open(const platform::StateFolder& folder, const std::string& name) {
    file_.emplace(folder, name);
    file_->load([this](const std::string& text) {
        memory_.pools = nlohmann::json::parse(text).get<decltype(memory_.pools)>();
    });
    memory_.on_change = [this] { file_->save(platform::json_line(nlohmann::json(memory_.pools)) + '\n'); };
}

}  // namespace adit::rig
