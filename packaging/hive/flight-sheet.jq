# Prints the "flags" or the "config" of the flight sheet in the environment, as $part asks.

def field($name): env[$name] // "";
def extra_lines: field("CUSTOM_USER_CONFIG") | splits("\r?\n");
def is_flag: test("^\\s*-");

# A JSON string is a TOML string too. An empty field leaves its key out.
def key($name; $text): select($text != "") | "\($name) = \($text | tojson)";

def pool:
  "",
  "[[pool]]",
  key("url"; if contains("://") then . else "stratum+tcp://\(.)" end),
  key("user"; field("CUSTOM_TEMPLATE")),
  key("password"; field("CUSTOM_PASS")),
  # Hive OS writes "equihash 144/5".
  key("algo"; field("CUSTOM_ALGO") | gsub("(?<=\\w)[ /](?=\\d)"; "_"));

if $part == "flags" then
  extra_lines | select(is_flag)
else
  # These come first and keep their places, so that an error's line number is that of the field.
  (extra_lines | if is_flag then "" else . end),
  (field("CUSTOM_URL") | scan("\\S+") | pool)
end
