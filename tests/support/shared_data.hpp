// The full sets of vectors and transcripts, which are kept outside the project: in ADIT_SHARED, or ../shared.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "algo/bitcoin/algorithm.hpp"

#define SKIP_WITHOUT_SHARED_DATA()                                         \
    if (!std::filesystem::exists(adit::test::shared_folder() / "vectors")) \
    GTEST_SKIP() << "no vectors in " << adit::test::shared_folder()

namespace adit::test {

using Json = nlohmann::json;

std::filesystem::path shared_folder();
Json read_json(const std::filesystem::path& path);

/// Of one kind, from vectors/NAME.json. Fails the test if there are none.
std::vector<Json> records(std::string_view name, std::string_view kind);

pow::Bytes bytes(const std::string& hex);
pow::Hash256 hash256(const std::string& hex);
pow::Bytes random_bytes(std::mt19937& random, size_t size);

/// One for each kernel that hashes a header like Bitcoin's.
std::vector<std::string> header_algorithms();

const algo::bitcoin::HeaderAlgorithm& header_algorithm(std::string_view name);

}  // namespace adit::test
