#include "config/command_line.hpp"

#include <algorithm>

#include "config/config.hpp"
#include "config/line_pools.hpp"
#include "config/other_senses.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_refusals_shown = 6;
constexpr const char* srbminer_api_port = "21550";

class LineTranslator {
public:
    LineTranslator(const LineFlags& flags, TranslatedLine& line) : line_(line) {
        for (const LineFlag& flag : flags) take(flag);

        if (algorithm_) line_.add("--algo", *algorithm_);
        if (coin_) line_.add("--coin", *coin_);
        if (nvidia_only_ && std::ranges::count(flags, "--backend", &LineFlag::name) == 0)
            line_.add("--backend", "cuda");
        if (api_is_on_ && !api_port_) api_port_ = srbminer_api_port;
        if (api_port_) line_.add("--api-port", api_address());
    }

private:
    void take(const LineFlag& flag) {
        const std::vector<std::string> items = flag.items();
        const bool is_off = !items.empty() && std::ranges::all_of(items, means_off);
        switch (flag.role) {
            case FlagRole::unlisted: return hand_on(flag);
            case FlagRole::algorithm: return take_algorithm(flag, flag.value());
            case FlagRole::coin: return take_coin(flag);
            case FlagRole::socks_proxy: return take_socks_proxy(flag.value());
            case FlagRole::api_port: api_port_ = platform::trimmed(flag.value()); return;
            case FlagRole::api_host: api_host_ = platform::trimmed(flag.value()); return;
            case FlagRole::api_switch: api_is_on_ = !is_off; return;
            case FlagRole::log_file: return line_.add("--log-file", platform::trimmed(flag.value()));
            case FlagRole::devices: return take_devices(flag, items);
            case FlagRole::nvidia_only: nvidia_only_ = true; return;
            case FlagRole::uses_opencl: nvidia_only_ = nvidia_only_ || is_off; return;
            case FlagRole::uses_cuda: return refuse_if(is_off, flag);
            case FlagRole::stop_temp: return take_temperature(flag, items, "--max-temp");
            case FlagRole::resume_temp: return take_temperature(flag, items, "--resume-temp");
            case FlagRole::temp_sensor: return refuse_if(items != std::vector<std::string>{"edge"}, flag);
            case FlagRole::renamed: return line_.arguments.push_back(std::string(flag.remark));
            case FlagRole::ignored_secret:
                line_.secrets.insert(line_.secrets.end(), flag.values.begin(), flag.values.end());
                return ignore(flag);
            case FlagRole::ignored: return ignore(flag);
            case FlagRole::refused: return refuse_if(true, flag);
            case FlagRole::refused_unless_off: return refuse_if(!is_off, flag);
            // Those of `translate_pools`.
            case FlagRole::pool:
            case FlagRole::port:
            case FlagRole::user:
            case FlagRole::password:
            case FlagRole::worker:
            case FlagRole::dialect:
            case FlagRole::tls: return;
        }
    }

    void hand_on(const LineFlag& flag) {
        // GMiner's -k has a word for each card, and ccminer's, which is ignored, has one.
        const size_t count = flag.name == "-k" ? std::min<size_t>(flag.words.size(), 2) : flag.words.size();
        std::copy_n(flag.words.begin(), count, std::back_inserter(line_.arguments));
    }

    void ignore(const LineFlag& flag) {
        const std::string warning =
            formatted("{}: has no effect here{}{}", flag.name, flag.remark.empty() ? "" : "; ", flag.remark);
        if (std::ranges::count(line_.warnings, warning) == 0) line_.warnings.push_back(warning);
    }

    void refuse_if(bool is_refused, const LineFlag& flag) {
        if (is_refused) line_.refuse(flag.name, flag.remark);
    }

    void take_algorithm(const LineFlag& flag, const std::string& value) {
        std::string name = platform::lower_case(without_first_index(platform::trimmed(value)));
        // As in "144,5" and "equihash 144/5".
        for (size_t i = 1; i < name.size(); ++i) {
            if (name[i] >= '0' && name[i] <= '9' &&
                std::string_view(", /").find(name[i - 1]) != std::string::npos)
                name[i - 1] = '_';
        }
        if (name.find_first_of("+;[") != std::string::npos || name != algorithm_.value_or(name))
            line_.refuse(flag.name, formatted("a second algorithm {}", no_dual_mining));
        algorithm_ = name;
    }

    void take_coin(const LineFlag& flag) {
        const std::string tag = platform::lower_case(without_first_index(platform::trimmed(flag.value())));
        // lolMiner's names for an algorithm whose pool says which coin it is.
        if (tag == "auto144_5" || tag == "auto192_7") return take_algorithm(flag, tag.substr(4));
        if (tag.find_first_of("+[") != std::string::npos || tag != coin_.value_or(tag))
            line_.refuse(flag.name, formatted("a second coin {}", no_dual_mining));
        coin_ = tag;
    }

    void take_socks_proxy(const std::string& value) {
        if (value.find('@') != std::string::npos) line_.secrets.push_back(value);
        const std::string address = platform::trimmed(value);
        line_.add("--proxy", address.find("://") == std::string::npos ? "socks5h://" + address : address);
    }

    void take_devices(const LineFlag& flag, const std::vector<std::string>& items) {
        if (items.empty()) return line_.refuse(flag.name, "needs a value");
        if (items == std::vector<std::string>{"nvidia"}) {
            nvidia_only_ = true;
        } else if (std::ranges::count(items, "amd") + std::ranges::count(items, "intel") > 0) {
            line_.refuse(flag.name, "takes no maker's name here; give the cards' numbers in 'adit devices'");
        } else if (items != std::vector<std::string>{"all"}) {
            for (const std::string& list : flag.values) line_.add("--devices", list);
        }
    }

    void take_temperature(const LineFlag& flag, const std::vector<std::string>& items, const char* own_flag) {
        const auto refuse = [&] {
            line_.refuse(flag.name,
                         formatted("takes one core temperature in C for all cards here; {}", flag.remark));
        };
        if (items.empty() || std::ranges::count(items, items.front()) != std::ssize(items)) return refuse();
        std::string text = items.front();
        if (text.ends_with('c')) text.pop_back();
        const auto add = [&](const char* name, const std::string& celsius) {
            platform::parse_number(celsius, 0.0, 120.0);
            line_.add(name, celsius);
        };
        try {
            if (!text.starts_with("tc[") || !text.ends_with(']')) return add(own_flag, text);
            // Rigel's tc[RESUME-STOP].
            const std::vector<std::string> bounds = platform::split(text.substr(3, text.size() - 4), '-');
            if (bounds.size() != 2) return refuse();
            add("--resume-temp", bounds[0]);
            add("--max-temp", bounds[1]);
        } catch (const std::invalid_argument&) {
            refuse();
        }
    }

    std::string api_address() const {
        if (api_host_.empty() || api_port_->find(':') != std::string::npos) return *api_port_;
        return platform::canonical_host(api_host_) + ':' + *api_port_;
    }

    TranslatedLine& line_;
    std::optional<std::string> algorithm_;
    std::optional<std::string> coin_;
    std::optional<std::string> api_port_;
    std::string api_host_;
    bool api_is_on_ = false;
    bool nvidia_only_ = false;
};

/// A web page may have them between the words, and a shell leaves such words joined.
std::vector<std::string> parted_at_no_break_spaces(const std::vector<std::string>& arguments,
                                                   TranslatedLine& line) {
    std::vector<std::string> parted;
    for (const std::string& argument : arguments) {
        const bool ends_flag = is_flag(argument) && argument.find("\u00a0") < argument.find('=');
        if (!ends_flag && argument.find("\u00a0-") == std::string::npos) {
            parted.push_back(argument);
            continue;
        }
        line.secrets.push_back(argument);
        for (std::string& word : platform::split(platform::with_plain_spaces(argument), ' '))
            if (!word.empty()) parted.push_back(std::move(word));
    }
    return parted;
}

}  // namespace

void TranslatedLine::add(std::string flag, std::string value) {
    arguments.push_back(std::move(flag));
    arguments.push_back(std::move(value));
}

void TranslatedLine::refuse(const std::string& flag, std::string_view why) {
    // Dual mining takes half a dozen flags, and one of them says it all.
    const auto says_the_same = [&](const std::string& refusal) {
        return refusal.ends_with(why) || (why.find(no_dual_mining) != std::string::npos &&
                                          refusal.find(no_dual_mining) != std::string::npos);
    };
    if (std::ranges::none_of(refusals, says_the_same)) refusals.push_back(formatted("{}: {}", flag, why));
}

TranslatedLine translate_line(const std::vector<std::string>& arguments, bool is_for_other_miner) {
    TranslatedLine line;
    const LineFlags flags = cut_into_flags(parted_at_no_break_spaces(arguments, line));
    refuse_other_senses(flags, is_for_other_miner, line);
    // With -s or -p for the pool, all else about the pools would seem wrong too.
    const bool has_pools_in_doubt = !line.refusals.empty();
    const LineTranslator translator(flags, line);
    if (!has_pools_in_doubt) translate_pools(flags, line);
    if (line.refusals.empty()) return line;

    std::string text = line.refusals.front();
    for (size_t i = 1; i < std::min(line.refusals.size(), max_refusals_shown); ++i)
        text += ". Also " + line.refusals[i];
    throw Error(text);
}

}  // namespace adit::config
