# From `adit status --json`, prints Hive OS's khs and then its stats.

def from_hex: reduce (ascii_downcase | explode[]) as $digit (0; . * 16 + $digit - (if $digit > 57 then 87 else 48 end));
def bus: split(":") | if length == 3 then .[1] | from_hex else null end;

.rate / 1000,
{
  hs: [.devices[].rate],
  hs_units: "hs",
  temp: [.devices[] | .temp_c // 0],
  fan: [.devices[] | .fan_percent // 0],
  uptime: (.uptime_s | floor),
  ar: [.accepted, .rejected],
  algo: (.algo | sub("^equihash_(?<n>\\d+)_(?<k>\\d+)$"; "equihash \(.n)/\(.k)")),
  ver: .version,
  bus_numbers: [.devices[].pci | bus]
}
