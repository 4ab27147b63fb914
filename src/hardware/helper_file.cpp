#include "hardware/helper_file.hpp"

#include "platform/json.hpp"

namespace adit::hardware {
namespace {

/// Long enough for a miner that starts after the helper to report it.
constexpr Duration finding_lifetime = std::chrono::minutes(1);

}  // namespace

bool HelperFile::read(const std::function<void(const nlohmann::json&)>& take) {
    const std::string finding =
        file_.load([&](const std::string& text) { take(nlohmann::json::parse(text)); });
    if (finding.empty() || finding == finding_) return false;
    finding_ = finding;
    found_at_ = Clock::now();
    return true;
}

bool HelperFile::write(const nlohmann::json& content) {
    write_failure_ = file_.store(platform::json_line(content));
    return !write_failure_;
}

std::vector<std::string> HelperFile::problems() const {
    std::vector<std::string> problems;
    if (!finding_.empty() && Clock::now() < found_at_ + finding_lifetime) problems.push_back(finding_);
    if (write_failure_) problems.push_back(*write_failure_);
    return problems;
}

}  // namespace adit::hardware
