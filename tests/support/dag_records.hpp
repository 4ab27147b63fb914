// Holds the references of KawPow's family and Etchash to the vectors.
#pragma once

#include <map>
#include <tuple>

#include "algo/dag/algorithm.hpp"
#include "pow/reference/primitives.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

inline void check_dag_record(const algo::dag::DagAlgorithm& algorithm, pow::ByteView light_cache,
                             const algo::dag::Dataset& dataset, const Json& record) {
    if (record.at("kind") == "epoch") {
        EXPECT_EQ(pow::to_hex(pow::keccak256(light_cache)), record.at("cache_keccak256").get<std::string>());
        for (const Json& item : record.at("items"))
            EXPECT_EQ(pow::to_hex(algo::dag::bytes_of(dataset.item(item.at("index")))),
                      item.at("data").get<std::string>());
        return;
    }
    const algo::dag::Result proof =
        algorithm.hash(dataset, {hash256(record.at("input")),
                                 std::stoull(record.at("nonce").get<std::string>()), record.at("height")});
    EXPECT_EQ(pow::to_hex(proof.hash), record.at("hash").get<std::string>()) << record;
    EXPECT_EQ(pow::to_hex(proof.mix), record.at("mix").get<std::string>()) << record;
    if (!record.contains("target")) return;
    EXPECT_TRUE(pow::Target(pow::reversed(hash256(record.at("target")))).is_met_by(proof.number())) << record;
}

inline std::vector<Json> variant_records(const char* variant) {
    std::vector<Json> all = records("ethash-progpow-variants", "hash");
    std::erase_if(all, [&](const Json& record) { return record.at("variant") != variant; });
    return all;
}

/// Each epoch takes seconds. Gives the number of records that it has checked.
inline size_t check_dag_records(const char* algorithm, const std::vector<Json>& all, uint32_t last_epoch) {
    const algo::dag::Rule& rule = algo::dag::DagAlgorithm::of(algo::find(algorithm)).rule;
    const auto earlier = [](const algo::dag::Epoch& a, const algo::dag::Epoch& b) {
        return std::tie(a.number, a.seed_steps) < std::tie(b.number, b.seed_steps);
    };
    std::map<algo::dag::Epoch, std::vector<Json>, decltype(earlier)> by_epoch;
    for (const Json& record : all) by_epoch[rule.epoch_at(record.at("height"))].push_back(record);
    size_t checked = 0;
    for (const auto& [epoch, its_records] : by_epoch) {
        if (epoch.number > last_epoch) break;
        const algo::dag::Shape shape = rule.shape_of(epoch);
        const pow::Bytes light_cache = algo::dag::make_light_cache(shape.seed, shape.rows);
        const algo::dag::Dataset dataset(light_cache, shape.pages, shape.parents);
        for (const Json& record : its_records)
            check_dag_record(algo::dag::DagAlgorithm::of(algo::find(algorithm)), light_cache, dataset,
                             record);
        checked += its_records.size();
    }
    return checked;
}

inline size_t check_dag_records(const char* algorithm, uint32_t last_epoch) {
    std::vector<Json> all;
    for (const char* kind : {"epoch", "hash", "real"})
        std::ranges::copy(records(algorithm, kind), std::back_inserter(all));
    return check_dag_records(algorithm, all, last_epoch);
}

}  // namespace adit::test
