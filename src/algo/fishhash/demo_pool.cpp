#include "algo/fishhash/algorithm.hpp"
#include "algo/fishhash/job.hpp"
#include "algo/fishhash/reference/fishhash.hpp"
#include "demo/dialect.hpp"

namespace adit::algo::fishhash {
namespace {

/// What the two pools share.
class DemoJudge {
public:
    explicit DemoJudge(const Algorithm& algorithm)
        : verifier_(algorithm, algorithm.known_answer().position.input) {}

    static std::unique_ptr<pool::Job> job_of(Coin coin, Bytes header) {
        auto job = std::make_unique<Job>(coin, std::move(header));
        job->extranonce.prefix = demo::StandardDialect::prefix();
        return job;
    }

    demo::Judgement hash(const pool::Job& job, const std::string& digits) const {
        const auto nonce = word_from_hex<uint64_t>(digits);
        if (!nonce || !digits.starts_with(to_hex(job.extranonce.prefix))) return demo::malformed;
        const Job& own = Job::of(job);
        return verifier_->hash(with_nonce(own.coin, own.header, *nonce), {static_cast<uint32_t>(*nonce)})
            .hash;
    }

private:
    StandaloneVerifier verifier_;
};

class IronFishPool final : public demo::Dialect {
public:
    explicit IronFishPool(const Algorithm& algorithm) : judge_(algorithm) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t /*number*/) const override {
        Bytes header(iron_fish_header_bytes);
        fill_randomly(header, random);
        return DemoJudge::job_of(Coin::iron_fish, header);
    }

    std::vector<demo::Json> announce(const pool::Job& job, bool target_is_new) const override {
        std::vector<demo::Json> messages;
        if (target_is_new)
            messages.push_back(
                message("mining.set_target", {{"target", to_hex(reversed(job.target.bytes()))}}));
        messages.push_back(message("mining.notify", {{"miningRequestId", std::stoul(job.id, nullptr, 16)},
                                                     {"header", to_hex(Job::of(job).header)}}));
        return messages;
    }

    bool is_login(const demo::Json& request) const override {
        return request.at("method") == "mining.subscribe";
    }

    std::optional<std::string> job_id_of(const demo::Json& request) const override {
        if (is_login(request)) return std::nullopt;
        return formatted("{:08x}", request.at("body").at("miningRequestId").get<uint32_t>());
    }

    demo::Judgement hash_share(const pool::Job& job, const demo::Json& request) const override {
        return judge_.hash(job, request.at("body").at("randomness").get<std::string>());
    }

    demo::Json reply(const demo::Json& request, const std::string& refusal) const override {
        if (is_login(request))
            return message("mining.subscribed",
                           {{"clientId", 1}, {"xn", to_hex(demo::StandardDialect::prefix())}});
        return message("mining.submitted",
                       {{"id", request.at("id")}, {"result", refusal.empty()}, {"message", refusal}});
    }

private:
    static demo::Json message(std::string_view method, const demo::Json& body) {
        return {{"id", 0}, {"method", method}, {"body", body}};
    }

    DemoJudge judge_;
};

class KarlsenPool final : public demo::StandardDialect {
public:
    explicit KarlsenPool(const Algorithm& algorithm)
        : StandardDialect(demo::Json::array({true, to_hex(prefix())}), Retarget::by_difficulty),
          judge_(algorithm) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        Hash256 hash{};
        fill_randomly(hash, random);
        return DemoJudge::job_of(Coin::karlsen, karlsen_header(hash, uint64_t{1000} * number, 0));
    }

private:
    demo::Json notify_parameters(const pool::Job& job) const override {
        const auto word = [&](size_t i) { return load_le<uint64_t>(&Job::of(job).header[8 * i]); };
        return demo::Json::array({job.id, demo::Json::array({word(0), word(1), word(2), word(3)}), word(4)});
    }

    demo::Judgement hash_submitted(const pool::Job& job,
                                   const std::vector<std::string>& parameters) const override {
        return parameters.size() == 3 ? judge_.hash(job, parameters[2]) : demo::malformed;
    }

    DemoJudge judge_;
};

}  // namespace

std::unique_ptr<demo::Dialect> FishHash::demo_dialect() const {
    return std::make_unique<IronFishPool>(*this);
}

std::unique_ptr<demo::Dialect> KarlsenHash::demo_dialect() const {
    return std::make_unique<KarlsenPool>(*this);
}

}  // namespace adit::algo::fishhash
