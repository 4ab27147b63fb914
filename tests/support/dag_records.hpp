// Holds the references of KawPow and Etchash to the vectors.
#pragma once

#include <map>
#include <tuple>

#include "algo/algorithm.hpp"
#include "pow/dag/hashes.hpp"
#include "pow/reference/primitives.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

inline void check_dag_record(const pow::dag::WholeEpoch& epoch, const Json& record) {
    if (record.at("kind") == "epoch") {
        EXPECT_EQ(pow::to_hex(pow::keccak256(epoch.light_cache())),
                  record.at("cache_keccak256").get<std::string>());
        for (const Json& item : record.at("items"))
            EXPECT_EQ(pow::to_hex(pow::dag::bytes_of(epoch.dataset().item(item.at("index")))),
                      item.at("data").get<std::string>());
        return;
    }
    const pow::dag::Proof proof =
        epoch.prove({hash256(record.at("input")), std::stoull(record.at("nonce").get<std::string>()),
                     record.at("height")});
    EXPECT_EQ(pow::to_hex(proof.hash), record.at("hash").get<std::string>()) << record;
    EXPECT_EQ(pow::to_hex(proof.mix), record.at("mix").get<std::string>()) << record;
    if (!record.contains("target")) return;
    EXPECT_TRUE(pow::Target(pow::reversed(hash256(record.at("target")))).is_met_by(proof.number())) << record;
}

/// Each epoch takes seconds. Gives the number of records that it has checked.
inline size_t check_dag_records(const char* algorithm, uint32_t last_epoch) {
    const pow::dag::Rule& rule = *algo::find_algorithm(algorithm).dag;
    const auto earlier = [](const pow::dag::Epoch& a, const pow::dag::Epoch& b) {
        return std::tie(a.number, a.seed_steps) < std::tie(b.number, b.seed_steps);
    };
    std::map<pow::dag::Epoch, std::vector<Json>, decltype(earlier)> by_epoch;
    for (const char* kind : {"epoch", "hash", "real"}) {
        for (const Json& record : records(algorithm, kind))
            by_epoch[rule.epoch_at(record.at("height"))].push_back(record);
    }
    size_t checked = 0;
    for (const auto& [epoch, its_records] : by_epoch) {
        if (epoch.number > last_epoch) break;
        const pow::dag::WholeEpoch whole(rule, epoch);
        for (const Json& record : its_records) check_dag_record(whole, record);
        checked += its_records.size();
    }
    return checked;
}

}  // namespace adit::test
