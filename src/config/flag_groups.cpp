#include "config/line_flags.hpp"

namespace adit::config {
namespace {

constexpr std::string_view choose_cards = "choose the cards with -d, by their numbers in 'adit devices'";

constexpr FlagGroup all_flag_groups[] = {
    {FlagRole::algorithm, "-a --algo --algorithm --algorithm-gpu -ag --a1 --par"},
    {FlagRole::coin, "--coin"},
    {FlagRole::pool, "-o --url --pool --server"},
    {FlagRole::port, "--port"},
    {FlagRole::user, "-u --user --username --wallet"},
    {FlagRole::password, "-p --pass --password"},
    {FlagRole::worker, "-w --worker"},
    {FlagRole::dialect, "--dialect --proto --ethstratum --esm"},
    {FlagRole::socks_proxy, "--socks5 --socks"},
    {FlagRole::api_port, "--api-port --apiport --api --api-bind-http --telemetry"},
    {FlagRole::api_host, "--apihost"},
    {FlagRole::log_file, "--log-file --logfile --log-path"},
    {FlagRole::tls, "--tls --ssl"},
    {FlagRole::devices, "-d --devices --gpu-id --cuda-devices -cd"},
    {FlagRole::nvidia_only, "--nvidia"},
    {FlagRole::uses_opencl, "--opencl"},
    {FlagRole::uses_cuda, "--cuda", choose_cards},
    {FlagRole::stop_temp, "--temperature-limit --templimit --temp-limit --tstop --gpu-off-temperature --tl",
     "set stop_temp_c or stop_memory_temp_c in [[gpu]]"},
    {FlagRole::resume_temp, "--temperature-start --tstart", "set resume_temp_c in [[gpu]]"},
    {FlagRole::temp_sensor, "--tmode", "set stop_temp_c or stop_memory_temp_c in [[gpu]]"},
    {FlagRole::api_switch, "--api-enable"},
    {FlagRole::renamed, "--list-devices --devices-info --cuda-info", "--ndevs"},
    {FlagRole::renamed, "--disable-extranonce-subscribe", "--no-extranonce"},

    // Clocks, power and fans. One miner's offset is another's clock, its watts are another's percent, and
    // they number the cards of a list in different ways.
    {FlagRole::refused, "--cclock --gpuclock",
     "is an offset in some miners and a clock in others; set core_offset_mhz or core_clock_mhz in [[gpu]]"},
    {FlagRole::refused, "--mclock --memclock",
     "is an offset in some miners and a clock in others; set memory_offset_mhz or memory_clock_mhz in "
     "[[gpu]]"},
    {FlagRole::refused, "--pl --power --gpu-plimit --gpu-plimit0",
     "a power limit is in watts for some miners and in percent for others; set power_limit_w in [[gpu]]"},
    {FlagRole::refused, "--lock-cclock --cclk --gpu-cclock --gpu-cclock0",
     "adit takes clocks from its config alone; set core_clock_mhz in [[gpu]]"},
    {FlagRole::refused, "--lock-mclock --mclk --gpu-mclock --gpu-mclock0",
     "adit takes clocks from its config alone; set memory_clock_mhz in [[gpu]]"},
    {FlagRole::refused, "--coff --gpuoffset --gpu-coffset --gpu-coffset0",
     "adit takes clocks from its config alone; set core_offset_mhz in [[gpu]]"},
    {FlagRole::refused, "--moff --memoffset --gpu-moffset --gpu-moffset0",
     "miners differ by a factor of two in this offset; set memory_offset_mhz in [[gpu]], in MHz of transfer "
     "rate"},
    {FlagRole::refused, "--fan --fan-control --fanspeed --gpu-fan --gpu-fan0",
     "is a speed in some miners and a temperature in others; set fan_percent or target_temp_c in [[gpu]]"},
    {FlagRole::refused, "--tfan --tfan-min --tfan-max",
     "set target_temp_c, fan_min_percent and fan_max_percent in [[gpu]]"},
    {FlagRole::refused, "--cv --lock-cv --cvddc --lock-voltage",
     "adit sets no voltage; set core_clock_mhz and core_offset_mhz in [[gpu]]"},
    {FlagRole::refused_unless_off, "--templimit-mem -tm", "set stop_memory_temp_c in [[gpu]]"},
    {FlagRole::refused_unless_off, "--shutdown-temperature",
     "adit pauses a hot card, and shuts no rig down; set stop_temp_c in [[gpu]]"},
    {FlagRole::refused_unless_off, "--exit-on-high-power", "set cap_w in [power]"},
    {FlagRole::refused, "--reset-oc", "adit undoes its own settings when it ends, and no others"},

    // What is mined, on which cards, for whom and by what route.
    {FlagRole::refused_unless_off,
     "--dual-algo --dual-algo-mode --dual-mode --dualmode --dualpool --dualuser --dualpass --dualworker "
     "--dualtls --dualdevices --dualstratum --dalgo --dserver --dport --duser --dpass --dworker --dssl "
     "--dproto --a2 --a3 --zil --zilserver --ziluser --zilpass --zilssl --zil-enable --zil-pool --zil-wallet "
     "--zil-test --gpu-cclock1 --gpu-mclock1 --gpu-coffset1 --gpu-moffset1 --gpu-plimit1 --gpu-fan1",
     no_dual_mining},
    {FlagRole::refused, "--url2 --user2 --pass2 --worker2",
     "is for dual mining, and adit mines one coin on a card; for a backup pool, repeat -o"},
    {FlagRole::refused, "--algorithm-cpu -ac --disable-gpu", "adit mines on cards alone"},
    {FlagRole::refused_unless_off,
     "--maintenance-server --maintenance-port --maintenance-user --maintenance-pass --maintenance-ssl "
     "--maintenance-proto --maintenance-worker --maintenance-fee",
     "adit pays nobody but your pools' users; leave it out"},
    {FlagRole::refused, "--fork-at --activate-fork", "adit does not change its algorithm at a fork"},
    {FlagRole::refused_unless_off, "--tor --tor-exit-node",
     "give Tor's port as a proxy, as in -x socks5h://127.0.0.1:9050"},
    {FlagRole::refused_unless_off,
     "--ab-indexing --devicesbypcie --amd --disable-gpu-amd --disable-gpu-nvidia --disable-gpu-intel "
     "--cuda-exclude",
     choose_cards},
    {FlagRole::refused, "--json --profile --read-config",
     "adit cannot read another miner's config; give its pools with -o and -u"},
    {FlagRole::refused, "--list-algos --list-algorithms --list-coins", "run 'adit algorithms'"},
    {FlagRole::refused, "--benchmark-epoch --benchmark-block --benchepoch",
     "run 'adit bench', which takes --height"},

    // Harmless.
    {FlagRole::ignored,
     "--disable-cpu --cpu-threads --cpu-threads-intensity --cpu-threads-priority --disable-huge-pages "
     "--disable-msr-tweaks",
     "adit mines on cards alone"},
    {FlagRole::ignored, "--donate --fee --contest-wallet", "adit takes no fee"},
    {FlagRole::ignored, "--no-strict-ssl",
     "adit always checks certificates; for a self-signed one, set the pool's tls_pin"},
    {FlagRole::ignored, "--dns-over-https --dns-https-server --secure-dns",
     "adit asks the system for names, or the proxy with -x socks5h://"},
    {FlagRole::ignored, "--smart-pers", "a personalization that comes with a job always holds"},
    {FlagRole::ignored, "--nicehash", "adit finds a pool's dialect itself"},
    {FlagRole::ignored, "--job-timeout --max-no-share-sent", "set job_timeout_s in [network]"},
    {FlagRole::ignored, "--back-to-main-pool-sec --main-pool-reconnect", "set failback_s in [network]"},
    {FlagRole::ignored, "--reconnect-on-fail-shares --max-rejected-shares --enable-restart-on-rejected",
     "set max_rejects in [network]"},
    {FlagRole::ignored,
     "--retry-time --give-up-limit --exit-on-connection-lost --max-latency --max-no-submit-responses",
     "adit mines at the first pool that works, and never gives up"},
    {FlagRole::ignored_secret,
     "--api-key --api-generate-key --api-rig-restart-url --api-rig-shutdown-url --api-miner-restart-url",
     "the API is read-only"},
    {FlagRole::ignored, "--api-read-only", "the API is read-only"},
    {FlagRole::ignored, "--api-https --api-webserver-cert --api-webserver-pkey --api-bind-telnet",
     "the API is plain HTTP"},
    {FlagRole::ignored, "--api-rig-name", "name the rig with -w"},
    {FlagRole::ignored, "--electricity-cost", "set price_per_kwh in [power]"},
    {FlagRole::ignored,
     "--watchdog --no-watchdog --watchdogscript --watchdog-exit-mode --watchdog-mode "
     "--watchdog-restart-delay "
     "--disable-worker-watchdog --disable-gpu-watchdog --reboot-script-gpu-watchdog --min-rig-speed "
     "--exit-on-cuda-error --gpu-errors-alert",
     "adit has a watchdog of its own; see [watchdog]"},
    {FlagRole::ignored,
     "--script-start --script-exit --script-epoch-change --script-crash --script-low-hash --startup-script "
     "--a0-oc-script",
     "adit runs no such script"},
    {FlagRole::ignored, "--log", "adit logs to standard error, and to the file that --log-file names"},
    {FlagRole::ignored, "--nocolor --nocolour --no-colour --color --basecolor",
     "set NO_COLOR=1 for no colour"},
    {FlagRole::ignored,
     "--gpu-report-interval --gpu-report-interval-s --report-interval --stats-interval --longstats "
     "--shortstats --stat-int",
     "set report_s in [rig]"},
    {FlagRole::ignored,
     "--kernel --tune --mode --gpu-intensity --gpu-auto-tune --autotune-no-load --low-load --singlethread "
     "--oc1 --oc2 --ocx --ocxsamples --f11",
     "adit tunes its kernels itself"},
    {FlagRole::ignored, "--mt --mt-auto --p2state", "adit does not change the memory's timings or state"},
    {FlagRole::ignored, "--no-oc-reset --gpu-disable-oc --gpu-reset-oc --oc-delay --dag-reset-mclock",
     "adit sets only what [[gpu]] asks for, and undoes it when it ends"},
    {FlagRole::ignored, "--cpu-check --validate-shares --share-check", "adit checks every share on the CPU"},
    {FlagRole::ignored,
     "--lhr --lhr-tune --lhr-mode --lhr-autotune --lhr-autotune-mode --lhr-autotune-step "
     "--lhr-autotune-step-size --lhr-autotune-interval --lhr-low-power --lhrtune --lhrwait --lhrv3boost "
     // Datasets
     "--extra-dag-epoch --gpu-init-mode --dag-build-mode --dataset-mode --dag-mode --safe-dag --dag-limit "
     "--cache-dag --dag-gen-limit --dag-fix --dagdelay --disable-dag-verify --enablezilcache --keepfree "
     "--4g-alloc-size --ergo-prebuild --autolykos2-prebuild --autolykos2-preload --ethash-cache-dag "
     "--kawpow-cache-dag --gpu-progpow-safe --gpu-table-slow-build --enable-workers-ramp-up "
     // Pools
     "--send-stales --keepalive --no-hashrate-report --no-sni --forced-tls12 --keep-gpu-busy --nonce-start "
     "--nonce-range-size --enable-fork "
     // The display and the log
     "--no-tui --no-pool-url --long-timestamps --hide-date --no-new-block-info --hashrate-avr "
     "--sharerate-avr "
     "--hashrate-avg --power-avg --temperature-color --temperature-color-mem --statsformat --hstats --vstats "
     "--digits --timeprint --compactaccept --pec --gpu-line --extra --minimal --latency --show-shares "
     "--shares-detail --all-shares --server-share --show-solratio --show-pers --show-mode "
     "--set-console-title "
     "--extended-log --log-file-mode --log-date --log-stratum --log-newjob --log-network --log-period "
     "--log-delay "
     // The process
     "--no-nvml --nonvml --nvml --gpu-sensors-disable --nohttpheaders --autoupdate --miner-priority "
     "--forced-shutdown --multi-device-arg-mode"},
};

}  // namespace

std::span<const FlagGroup> flag_groups() {
    return all_flag_groups;
}

}  // namespace adit::config
