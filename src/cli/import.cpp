#include "config/import.hpp"

#include "cli/session.hpp"
#include "platform/log.hpp"

namespace adit::cli {

int import_config(const Options& options) {
    const config::Imported imported =
        config::import_ccminer(config::read_text(options.config_path), options.config_path);
    print(imported.toml);
    for (const std::string& warning : imported.warnings) log::warning("{}", warning);
    return 0;
}

}  // namespace adit::cli
