#include "algo/bitcoin/solo/address.hpp"

#include "pool/json_fields.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// Empty if the node is too old to tell it.
pow::Bytes read_validation(const Call::Answer& answer, const std::string& address) {
    const Json& result = answer.result;
    if (member(result, "isvalid") != true) {
        const std::string words = text(member(result, "error"));
        throw Fault{Fault::Kind::refusal,
                    "it does not know the address " + answer.secrets.quoted(address) + ": " +
                        (words.empty() ? "\"isvalid\": false" : answer.secrets.quoted(words))};
    }
    return converted(member(result, "scriptPubKey"), pow::from_hex).value_or(pow::Bytes{});
}

/// Of a transaction with no input and one output: version, 0, 1, amount, script, lock time.
pow::Bytes read_only_output(const Call::Answer& answer, const std::string& address) {
    constexpr size_t script_offset = 4 + 2 + 8 + 1;
    const pow::Bytes bytes = converted(answer.result, pow::from_hex).value_or(pow::Bytes{});
    if (bytes.size() <= script_offset + 4 || bytes[4] != 0 || bytes[5] != 1 ||
        bytes.size() != script_offset + bytes[script_offset - 1] + 4) {
        throw Fault{Fault::Kind::refusal, "it does not say how to pay " + answer.secrets.quoted(address)};
    }
    return {bytes.begin() + script_offset, bytes.end() - 4};
}

}  // namespace

void look_up_script(Call& call, const std::string& address, Duration timeout,
                    const std::function<void(pow::Bytes)>& on_script,
                    const std::function<void(const Fault&)>& on_fault) {
    const auto on_validation = [=, &call](pow::Bytes script) {
        if (!script.empty()) return on_script(std::move(script));
        // This only has the node write a transaction out. Nothing is signed or sent.
        const Json parameters = Json::array({Json::array(), Json::object({{address, 1}})});
        call.start(
            {"createrawtransaction", json_text(parameters), timeout},
            [address](const Call::Answer& answer) { return read_only_output(answer, address); }, on_script,
            on_fault);
    };
    call.start(
        {"validateaddress", json_text(Json::array({address})), timeout},
        [address](const Call::Answer& answer) { return read_validation(answer, address); }, on_validation,
        on_fault);
}

}  // namespace adit::algo::bitcoin::solo
