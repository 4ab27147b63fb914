#include "cli/config_change.hpp"
#include "platform/format.hpp"

namespace adit::cli {

int rollback(const Options& options) {
    const ConfigChange change(options);
    const PreviousConfig previous = change.previous();
    const std::optional<std::string> text = previous.text();
    if (!text)
        throw std::runtime_error("there is nothing to roll back: no apply or edit has changed " +
                                 change.path());
    try {
        change.check(*text);
    } catch (const config::Error& error) {
        throw config::Error(formatted("cannot go back to {}: {}", previous.path(), error.what()));
    }
    change.show_dropped_settings(*text);
    const int status = change.make(*text);
    if (status == 0 && *text != change.old_text())
        announce("rolled back; another 'adit rollback' brings back what this has replaced");
    return status;
}

}  // namespace adit::cli
