#include "config/import.hpp"

#include "cli/session.hpp"
#include "platform/log.hpp"

namespace adit::cli {
namespace {

int print_imported(const config::Imported& imported) {
    print(imported.toml);
    for (const std::string& warning : imported.warnings) log::warning("{}", warning);
    return 0;
}

}  // namespace

int import_config(const Options& options) {
    return print_imported(
        config::import_ccminer(config::read_text(options.config_path), options.config_path));
}

int import_line(const Options& options) {
    return print_imported(config::import_flags(options.pool, options.device.backend));
}

}  // namespace adit::cli
