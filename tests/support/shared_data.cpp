#include "support/shared_data.hpp"

#include <fstream>

namespace adit::test {

std::filesystem::path shared_folder() {
    const char* folder = std::getenv("ADIT_SHARED");
    return folder != nullptr ? folder : "../shared";
}

Json read_json(const std::filesystem::path& path) {
    return Json::parse(std::ifstream(path));
}

std::vector<Json> records(std::string_view name, std::string_view kind) {
    const Json file = read_json(shared_folder() / "vectors" / (std::string(name) + ".json"));
    std::vector<Json> chosen;
    for (const Json& record : file.at("records")) {
        if (record.at("kind").get<std::string>() == kind) chosen.push_back(record);
    }
    EXPECT_FALSE(chosen.empty()) << name << " has no " << kind << " records";
    return chosen;
}

pow::Bytes bytes(const std::string& hex) {
    return pow::from_hex(hex).value();
}

pow::Hash256 hash256(const std::string& hex) {
    return pow::hash_from_hex(hex).value();
}

pow::Bytes random_bytes(std::mt19937& random, size_t size) {
    pow::Bytes result(size);
    for (uint8_t& byte : result) byte = static_cast<uint8_t>(random());
    return result;
}

std::vector<std::string> header_algorithms() {
    std::vector<std::string> names;
    for (const algo::Algorithm* algorithm : algo::all()) {
        if (algorithm->family == "bitcoin" && algorithm->name == algorithm->kernel)
            names.emplace_back(algorithm->name);
    }
    return names;
}

const algo::bitcoin::HeaderAlgorithm& header_algorithm(std::string_view name) {
    return algo::bitcoin::HeaderAlgorithm::of(algo::find(name));
}

}  // namespace adit::test
