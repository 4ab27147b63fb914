// Compiled once for src/ and the unit tests. No file may rely on it: clang builds and lints without it.
// The JSON library is left out: it slows the files that do not use it by more than it saves the others.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>
