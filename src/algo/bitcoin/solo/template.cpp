// getblocktemplate (BIP 22, 23, 9 and 145), with Litecoin's and Dash's additions.
#include <set>

#include "algo/bitcoin/reference/merkle.hpp"
#include "algo/bitcoin/solo/fault.hpp"
#include "algo/bitcoin/solo/names.hpp"
#include "algo/bitcoin/solo/offer.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"
#include "pool/json_fields.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// Each may cost a call to the node, and all of the coinbase is hashed for every header.
constexpr size_t max_payees = 1000;
constexpr size_t max_coinbase_item_bytes = 10'000;
constexpr size_t max_node_coinbase_bytes = 100'000;

[[noreturn]] void refuse(const std::string& problem) {
    throw Fault{Fault::Kind::refusal, "its template " + problem};
}

template <class Value>
Value required(std::optional<Value> value, const char* name) {
    if (!value) refuse(formatted("has no usable {}", name));
    return std::move(*value);
}

template <class Number>
Number number(const Json& object, const char* name) {
    const Json& value = member(object, name);
    const bool fits =
        value.is_number_unsigned() && value.get<uint64_t>() <= std::numeric_limits<Number>::max();
    return required(fits ? std::optional(value.get<Number>()) : std::nullopt, name);
}

/// Empty if it is absent.
pow::Bytes bytes(const Json& value, const char* name, size_t limit = max_coinbase_item_bytes) {
    if (value.is_null()) return {};
    pow::Bytes result = required(converted(value, pow::from_hex), name);
    if (result.size() > limit) refuse(formatted("has a {} of more than {} bytes", name, limit));
    return result;
}

/// Nodes print hashes and targets with the most significant byte first.
pow::Hash256 printed_hash(const Json& object, const char* name) {
    pow::Hash256 hash = required(converted(member(object, name), pow::hash_from_hex), name);
    std::ranges::reverse(hash);
    return hash;
}

bool lists(const Json& object, const char* name, std::string_view word) {
    const Json& list = member(object, name);
    return std::any_of(list.begin(), list.end(), [word](const Json& item) { return text(item) == word; });
}

/// A rule that starts with '!' changes how a block is made.
void check_rules(const Json& result, const Secrets& secrets) {
    const std::set<std::string> known = {"!csv", "!segwit", "!taproot", "!mweb"};
    for (const Json& rule : member(result, "rules")) {
        if (text(rule).starts_with('!') && !known.contains(text(rule)))
            refuse(formatted("has the rule {}, which adit does not know", secrets.quoted(text(rule))));
    }
}

/// Returns their ids.
std::vector<pow::Hash256> read_transactions(const Json& result, const Conventions& conventions,
                                            BlockBody& body) {
    const Json& transactions = member(result, "transactions");
    if (!transactions.is_array() && !transactions.is_null()) refuse("has no usable transactions");
    std::vector<pow::Hash256> ids;
    for (const Json& transaction : transactions) {
        const Json& data = member(transaction, "data");
        const pow::Bytes content = required(converted(data, pow::from_hex), "transaction data");
        const char* id = transaction.contains("txid") ? "txid" : "hash";
        ids.push_back(transaction.contains(id) ? printed_hash(transaction, id)
                                               : conventions.merkle_hash(content));
        body.rest_hex += data.get_ref<const std::string&>();
    }
    body.other_transactions = ids.size();
    if (const pow::Bytes mweb = bytes(member(result, "mweb"), "mweb", SIZE_MAX); !mweb.empty())
        body.rest_hex += "01" + pow::to_hex(mweb);
    return ids;
}

/// A member that holds one payee, or a list of them.
std::vector<const Json*> entries(const Json& value) {
    if (!value.is_array()) return {&value};
    std::vector<const Json*> all;
    for (const Json& entry : value) all.push_back(&entry);
    return all;
}

bool names_a_payee(const Json* entry) {
    return std::ranges::any_of(std::array{"payee", "script", "address"},
                               [entry](const char* name) { return !text(member(*entry, name)).empty(); });
}

/// Other forks have payees under names of their own, and differ on whether those are paid out of the reward.
void refuse_unknown_payee(const std::string& name, const Json& value, const Secrets& secrets) {
    const auto is_payment = [](const Json* entry) {
        return names_a_payee(entry) && (entry->contains("amount") || entry->contains("value"));
    };
    const bool is_address =
        name != "payee" && platform::lower_case(name).ends_with("payee") && !text(value).empty();
    if (is_address || std::ranges::any_of(entries(value), is_payment))
        refuse("has a payee of a kind that adit does not know: " + secrets.quoted(name));
}

std::vector<Payment> read_payees(const Json& result, const Secrets& secrets) {
    std::vector<Payment> payees;
    for (const auto& item : result.items()) {
        if (item.key() != "masternode" && item.key() != "superblock") {
            refuse_unknown_payee(item.key(), item.value(), secrets);
            continue;
        }
        for (const Json* entry : entries(item.value())) {
            const Payment payee{text(member(*entry, "payee")),
                                bytes(member(*entry, "script"), "payee's script"),
                                entry->empty() ? 0 : number<uint64_t>(*entry, "amount")};
            if (!payee.address.empty() || !payee.script.empty()) {
                payees.push_back(payee);
            } else if (payee.amount > 0) {
                refuse(formatted("has a {} payee with neither a script nor an address", item.key()));
            }
        }
    }
    // Some forks give the masternode in both forms.
    const std::string payee = text(member(result, "payee"));
    if (!payee.empty() && member(result, "masternode").empty())
        payees.push_back({payee, {}, number<uint64_t>(result, "payee_amount")});
    if (payees.size() > max_payees) refuse(formatted("has more than {} payees", max_payees));
    return payees;
}

CoinbaseOrder read_order(const Json& result, const Secrets& secrets) {
    CoinbaseOrder order{
        .height = number<uint32_t>(result, "height"),
        .value = number<uint64_t>(result, "coinbasevalue"),
        .payees = read_payees(result, secrets),
        .witness_commitment = bytes(member(result, "default_witness_commitment"), "witness commitment"),
        .payload = bytes(member(result, "coinbase_payload"), "coinbase_payload")};
    for (const Json& extra : member(result, "coinbaseaux"))
        pow::append(order.script_extra, bytes(extra, "coinbaseaux"));
    return order;
}

}  // namespace

Offer read_template(const Json& result, const HeaderAlgorithm& algorithm, bool has_address,
                    const Secrets& secrets) {
    check_rules(result, secrets);
    Offer offer;
    Job& job = offer.job;
    job.algorithm = &algorithm;
    job.previous_block = printed_hash(result, "previousblockhash");
    job.version = number<uint32_t>(result, "version");
    job.time = number<uint32_t>(result, "curtime");
    job.bits = required(converted(member(result, "bits"), pow::word_from_hex<uint32_t>), "bits");
    job.target = result.contains("target") ? pow::Target(printed_hash(result, "target"))
                                           : pow::Target::from_compact(job.bits);
    job.clean = member(result, "submitold") == false;

    BlockBody body{.height = number<uint32_t>(result, "height"), .work_id = text(member(result, "workid"))};
    job.merkle_branch =
        coinbase_branch(algorithm.conventions, read_transactions(result, algorithm.conventions, body));

    const Json& own_coinbase = member(member(result, "coinbasetxn"), "data");
    if (!own_coinbase.is_null() && !(has_address && result.contains("coinbasevalue"))) {
        adopt_coinbase(job, body, bytes(own_coinbase, "coinbasetxn", max_node_coinbase_bytes),
                       lists(result, "mutable", "coinbase/append") || lists(result, "mutable", "coinbase"));
    } else {
        offer.order = read_order(result, secrets);
        // Nodes offer a commitment even before segwit is active, and then refuse a witness.
        const bool segwit = lists(result, "rules", "segwit") || lists(result, "rules", "!segwit");
        if (segwit && !offer.order->witness_commitment.empty()) body.coinbase_witness.resize(32);
    }
    job.block_body = std::make_shared<const BlockBody>(std::move(body));

    if (const std::string id = text(member(result, "longpollid")); !id.empty())
        offer.long_poll = {.url = text(member(result, "longpolluri")), .id = id};
    offer.takes_proposals = lists(result, "capabilities", "proposal");
    return offer;
}

}  // namespace adit::algo::bitcoin::solo
