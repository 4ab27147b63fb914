#include "algo/bitcoin/solo/coinbase.hpp"

#include "algo/bitcoin/solo/fault.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

constexpr size_t max_script_bytes = 100;
constexpr size_t free_bytes = 8;
constexpr uint8_t extranonce_bytes = extranonce_prefix_bytes + free_bytes;

/// After the version, the count of inputs, and the input that names no transaction.
constexpr size_t script_size_offset = 4 + 1 + 36;

/// Ends `coinbase_start` with the script, and pushes the extranonce as its last item.
void end_with_script(Job& job, pow::Bytes script) {
    script.push_back(extranonce_bytes);
    append_size(job.coinbase_start, script.size() + extranonce_bytes);
    pow::append(job.coinbase_start, script);
    job.extranonce = {pow::Bytes(extranonce_prefix_bytes), free_bytes};
}

bool has_room_for_extranonce(size_t script_bytes) {
    return script_bytes + 1 + extranonce_bytes <= max_script_bytes;
}

void append_sized(pow::Bytes& bytes, pow::ByteView item) {
    append_size(bytes, item.size());
    pow::append(bytes, item);
}

}  // namespace

pow::Bytes height_push(uint32_t height) {
    if (height >= 1 && height <= 16) return {static_cast<uint8_t>(0x50 + height)};
    pow::Bytes number;
    for (uint32_t rest = height; rest != 0; rest >>= 8) number.push_back(static_cast<uint8_t>(rest));
    if (!number.empty() && number.back() >= 0x80) number.push_back(0);  // the top bit would be a sign
    pow::Bytes push;
    append_sized(push, number);
    return push;
}

void write_coinbase(Job& job, const CoinbaseOrder& order, const pow::Bytes& own_script) {
    pow::Bytes script = height_push(order.height);
    pow::append(script, order.script_extra);
    if (!has_room_for_extranonce(script.size()))
        throw Fault{Fault::Kind::refusal, "its template's coinbaseaux does not fit a coinbase"};

    std::vector<Payment> outputs = {{.script = own_script, .amount = order.value}};
    for (const Payment& payee : order.payees) {
        if (payee.amount > outputs.front().amount)
            throw Fault{Fault::Kind::refusal, "its template's payees are to get more than the whole reward"};
        outputs.front().amount -= payee.amount;
        outputs.push_back(payee);
    }
    if (!order.witness_commitment.empty()) outputs.push_back({.script = order.witness_commitment});

    constexpr uint32_t version_3_of_type_5 = 0x00050003;
    pow::Bytes& start = job.coinbase_start;
    append_le<uint32_t>(start, order.payload.empty() ? 1 : version_3_of_type_5);
    append_size(start, 1);
    pow::append(start, pow::Hash256{});
    append_le<uint32_t>(start, UINT32_MAX);
    end_with_script(job, script);

    pow::Bytes& end = job.coinbase_end;
    append_le<uint32_t>(end, UINT32_MAX);  // sequence
    append_size(end, outputs.size());
    for (const Payment& output : outputs) {
        append_le(end, output.amount);
        append_sized(end, output.script);
    }
    append_le<uint32_t>(end, 0);  // lock time
    if (!order.payload.empty()) append_sized(end, order.payload);
}

void adopt_coinbase(Job& job, BlockBody& body, pow::Bytes transaction, bool may_append) {
    const Fault malformed{Fault::Kind::refusal, "its template's coinbasetxn is no coinbase"};
    // The id leaves the witness out. In a coinbase that is one item of 32 bytes.
    constexpr ptrdiff_t witness_bytes = 2 + 32;
    if (transaction.size() > script_size_offset + witness_bytes && transaction[4] == 0) {
        const auto witness = transaction.end() - 4 - witness_bytes;
        if (witness[0] != 1 || witness[1] != 32) throw Fault(malformed);
        body.coinbase_witness.assign(witness + 2, witness + witness_bytes);
        transaction.erase(witness, witness + witness_bytes);
        transaction.erase(transaction.begin() + 4, transaction.begin() + 6);
    }
    if (transaction.size() <= script_size_offset || transaction[4] != 1) throw Fault(malformed);
    const size_t script_bytes = transaction[script_size_offset];
    if (script_bytes > max_script_bytes || transaction.size() <= script_size_offset + script_bytes)
        throw Fault(malformed);

    if (!may_append || !has_room_for_extranonce(script_bytes)) {
        job.coinbase_start = std::move(transaction);
        return;
    }
    const auto script = transaction.begin() + script_size_offset + 1;
    const auto script_end = script + static_cast<ptrdiff_t>(script_bytes);
    job.coinbase_start.assign(transaction.begin(), script - 1);
    end_with_script(job, {script, script_end});
    job.coinbase_end.assign(script_end, transaction.end());
}

}  // namespace adit::algo::bitcoin::solo
