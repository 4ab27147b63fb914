// The ways in which pools differ, each with its reason. Every dialect reads and writes through these, so what
// one forgives, all do.
#pragma once

#include "pool/job.hpp"
#include "pool/json_fields.hpp"
#include "pool/settings.hpp"

namespace adit::pool::quirks {

// Hex. Pools that grew from Ethereum's tools write 0x, and some write capitals.

std::optional<pow::Bytes> bytes(const Json& value);

/// A hash or a little-endian field must have its length: nobody can tell which end a short one has lost.
bool read_exactly(const Json& value, std::span<uint8_t> field);
std::optional<pow::Hash256> hash(const Json& value);

/// Of `size` bytes, the most significant first. open-etc-pool prints a target as a number, without its
/// leading zeros, and other pools pad to a width of their own.
std::optional<pow::Bytes> big_endian_number(const Json& value, size_t size);

template <class Word>
std::optional<Word> big_endian_word(const Json& value) {
    const auto number = big_endian_number(value, sizeof(Word));
    return number ? std::optional(pow::load_be<Word>(number->data())) : std::nullopt;
}

/// Big-endian, and above zero.
std::optional<pow::Target> target(const Json& value);

// Other fields. ckpool sends a port as a string, and other pools any number.

std::optional<uint64_t> whole_number(const Json& value);
std::optional<double> number(const Json& value);

/// Some pools leave it out, and never void a job.
std::optional<bool> clean_flag(const Json& value);

// Replies

/// `true`; `{"status": "OK"}` from servers that grew from CryptoNote's; or `[true]`.
bool is_yes(const Json& result);

/// For no error, pools send null, false, an empty value or nothing.
bool has_error(const Json& reply);

/// An error is `[code, text]` in stratum, `{code, message}` in JSON-RPC, or a bare string. ckpool has a
/// member of its own, `reject-reason`. Empty if the reply gives none.
std::string reason(const Json& reply);

/// JSON-RPC has a code for it, but open-etc-pool sends -3, and others only words.
bool is_unknown_method(const Json& reply);

/// open-etc-pool-friends bans for a rate report in its stratum mode, as for any method that it does not know.
/// It shows that mode by an `algo` and a `height` beside the parameters of each job.
bool forbids_rate_reports(const Json& call);

// Logins and nonces

struct Login {
    std::string account;
    std::string worker;  ///< Empty for none.
};

/// For pools that take the rig's name in a field of its own, and refuse a wallet with anything after it.
/// Those that write WALLET/rig/mail, as Nanopool does, want it whole, and a mail address has dots of its own.
Login split_login(const std::string& user);

/// What goes between the user and the rig's name. In the login dialect, Kryptex wants a slash.
char worker_separator(const Settings& settings);

/// Besu gives every miner the same extranonce, and never checks it.
bool is_shared_by_all_miners(const pow::Bytes& extranonce);

/// "0x" and whole bytes, since Besu refuses an odd number of digits.
std::string rate_digits(double rate);

}  // namespace adit::pool::quirks
