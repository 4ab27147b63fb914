# Prints the "flags" or the "config" of the flight sheet in the environment, as $part asks.
#
# The extra config is cut into statements. Those that set keys of pools move to the pools, which are printed last,
# in the order of the pool URL field. Values are copied as they were typed, and adit checks them.

def field($name): env[$name] // "" | ltrimstr("\ufeff");
def trimmed: sub("^\\s+"; "") | sub("\\s+$"; "");
def refuse($problem): "error: the flight sheet's extra config, line \(.line): \($problem)\n" | halt_error(2);

# Whether a TOML value goes on in the next line, as a list or text in triple quotes may.
def is_unfinished:
  [scan("(?s)\"{3}(?:\\\\.|[^\\\\])*?\"{3,5}|'{3}.*?'{3,5}|\"{3}|'{3}|\"(?:\\\\.|[^\"\\\\\n])*\"|'[^'\n]*'|#[^\n]*|[\\[\\]]")]
  | any(. == "\"\"\"" or . == "'''") or (map(select(. == "[")) | length) > (map(select(. == "]")) | length);

# Each has its text and its line, and is a flag, sets a key, starts a section, or none of these.
def statements:
  reduce (field("CUSTOM_USER_CONFIG") | [splits("\r\n|\r|\n")] | to_entries[]) as {key: $index, value: $text} ([];
    if last.key and (last.text | is_unfinished) then .[-1].text += "\n" + $text
    else . + [{$text, line: ($index + 1)} + ($text | (
      # A pasted line may start with its program, and a web page may have made its dashes longer.
      (capture("^(\\s*[\\w./-]*\\w(?=\\s))??(?<text>\\s*[-\u2013\u2014].*)") | {flag: true, text})
      // (capture("^\\s*[\"']?(?<key>[\\w.-]+)[\"']?\\s*=\\s*(?<value>.*)") | .key |= ascii_downcase)
      // (select(test("^\\s*\\[")) | {header: true})
      // {}))]
    end);

# Marks the statements that are for pools with their scope: "all", or the header of their section.
def with_scopes:
  def pool_header: capture("^\\s*\\[\\[?\\s*pool[\\s._]*(?<number>\\d+)?\\s*\\]\\]?\\s*(#.*)?$"; "i");
  # These set other sections: api.listen = 4067, or api = {listen = 4067}.
  def sets_section: (.key | contains(".")) or (.text | test("^[^=]*=[\\s\\[]*\\{"));
  [foreach .[] as $each ("all";
    if $each.header then ($each.text | pool_header | .line = $each.line) // null else . end;
    . as $scope | $each | if .header or (.key and ($scope != "all" or (sets_section | not))) then .scope = $scope else . end)];

def with_scheme: if contains("://") then sub("^(?<short>(tcp|ssl|tls):)"; "stratum+\(.short)"; "i") else "stratum+tcp://\(.)" end;
def comparable: trimmed | with_scheme | ascii_downcase | sub("^stratum\\+tls:"; "stratum+ssl:") | rtrimstr("/");

# A comma or a semicolon that starts no other URL may be part of a node's path.
def sheet_urls:
  [field("CUSTOM_URL") | scan("\\S+") | splits("[,;]+(?=$|[\\w+]+://|[\\w.-]+:\\d|\\[)") | select(. != "") | with_scheme];

# A JSON string is a TOML string too. An empty field leaves its key out.
def setting($key; $value): select($value != "") | {$key, text: "\($key) = \($value | tojson)"};

def sheet_settings: [
  setting("user"; field("CUSTOM_TEMPLATE") | trimmed),
  setting("password"; field("CUSTOM_PASS")),
  # Hive OS writes "equihash 144/5".
  setting("algo"; field("CUSTOM_ALGO") | trimmed | gsub("(?<=\\w)[\\s/]+(?=\\d)"; "_"))
];

def overridden_by($later): map(select(.key | IN($later[].key) | not)) + $later;
def without_url: map(if .key == "url" then refuse("url: put it into the pool URL field, or under [[pool]]") else . end);

# Gives the keys of a [pool.N] or [[pool]] section to their pool. One with a new URL is added as the last backup pool.
def take_section($header; $keys):
  (map(select(.url)) | length) as $count
  | if $header.number then
      ($header.number | tonumber) as $number
      | if $number >= 1 and $number <= $count then .[$number - 1].keys += ($keys | without_url)
        else $header | refuse("there is no pool \($number): pools count from 1, and the pool URL field has \($count)") end
    else
      (first($keys[] | select(.key == "url"))
        // ($header | refuse("[[pool]] has no url; keys for all pools go at the top, and those for one under [pool.1], [pool.2] and so on")))
      as $url
      | (($url.value | capture("^[\"'](?<text>[^\"']*)").text | comparable) // "") as $wanted
      | (map(.url and (.matched | not) and (.url | comparable) == $wanted) | index(true)) as $place
      | if $place then .[$place] |= (.matched = true | .keys += $keys - [$url]) else . + [{$keys}] end
    end;

# A pin or a certificate for all pools skips those without TLS. If none has TLS, it stays, and adit refuses it.
def pool_settings($shared):
  def has_tls: .url // "" | test("^(\\w+\\+(ssl|tls)|https):"; "i");
  any(has_tls) as $some_have_tls
  | .[]
  | if .url then
      ($some_have_tls and (has_tls | not)) as $skips_tls
      | .keys as $own
      | [setting("url"; .url)] + sheet_settings
      | overridden_by($shared | map(select($skips_tls and (.key | startswith("tls_")) | not)))
      | overridden_by($own)
    else .keys end;

def flags_name_a_pool: any(.flag and (.text | test("(^|\\s)(-o|\u2013o\\b|(--|\u2013|\u2014)(url|pool|server)(?![\\w-]))")));

# Refuses keys for the sheet's pools that would otherwise be dropped in silence.
def checked($urls):
  flags_name_a_pool as $replaced
  | map(
      if .scope == "all" and $urls == [] then refuse("\(.key): is for the pools of the pool URL field, which is empty")
      elif $replaced and (.scope == "all" or .scope.number) then
        refuse("-o replaces the pools that this line is for; put its URL into the pool URL field")
      elif $urls != [] and (.scope or .flag | not) and (.text | test("^[\\s\\[]*pool\\s*[.=]"; "i")) then
        refuse("keys for all pools go at the top, without 'pool.', and those for one under [pool.1], [pool.2] and so on")
      else . end);

def pools($urls):
  map(select(.key and .scope)) as $keys
  | reduce (.[] | select(.header).scope | values) as $header ($urls | map({url: ., keys: []});
      take_section($header; $keys | map(select(.scope == $header))))
  | pool_settings($keys | map(select(.scope == "all")) | without_url);

statements
| if $part == "flags" then
    # Text that was pasted from a web page may have no-break spaces.
    .[] | select(.flag).text | [scan("'[^']*'|\"[^\"]*\"|.") | if . == "\u00a0" then " " else . end] | add
  else
    sheet_urls as $urls
    | with_scopes
    | checked($urls)
    | [pools($urls)] as $pools
    # The other lines keep their places, so that an error's line number is that of the field.
    | (.[] | if .flag or .scope then .text | split("\n")[] | "" else .text end),
      ($pools[] | "", "[[pool]]", .[].text),
      (select(flags_name_a_pool) | "# The pools are those of adit.flags.")
  end
