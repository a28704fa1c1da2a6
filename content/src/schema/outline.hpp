#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/registry.hpp"

namespace phalanx::content::schema {

/// While the readers are probed the rules define this attribute, so a key of this name stands for any of a
/// game's own.
inline constexpr std::string_view any_attribute = "?attribute";

using Words = std::set<std::string, std::less<>>;

struct Range {
  bool is_whole = false;
  /// Two equal bounds mean that there are none.
  std::int64_t least = 0;
  std::int64_t most = 0;
};

struct TextForm {
  /// Whether it may be any text, so that the words and names are only offered.
  bool is_open = false;
  Words words;
  /// The kinds of definition that it may name, such as "effect".
  Words kinds;
};

/// Every form in which a value may be written. With none, nothing is known and any value will do.
struct ValueOutline {
  bool flag = false;
  std::optional<Range> number;
  std::optional<TextForm> text;
  std::optional<Range> pair;
  /// Names in `Outline::tables`.
  Words tables;
  /// At most one each: a list's entries, and the members of a table that takes any names.
  std::vector<ValueOutline> entry;
  std::vector<ValueOutline> member;

  [[nodiscard]] bool is_unknown() const;
  /// Widens it to take the other's forms too.
  void add(const ValueOutline& other);
};

struct KeyOutline {
  /// A key may mean something else beside each verb. The verbs that share a sentence are listed under it.
  std::map<std::string, Words> help;
  ValueOutline value;
};

struct TableOutline {
  std::string help;
  std::map<std::string, KeyOutline, std::less<>> keys;
  Words required;
  bool is_closed = false;
  /// The keys of which it takes only one, each with all that may stand beside it.
  std::map<std::string, Words> verbs;
  /// Where the value of one key decides which others there are: that key, and the table for each value.
  std::string kind_key;
  std::map<std::string, std::string> kinds;
};

/// What the readers take.
struct Outline {
  static constexpr std::string_view file = "file";

  std::map<std::string, TableOutline, std::less<>> tables;
  /// The built-in names of each kind of definition.
  std::map<std::string, Words> names;
};

/// Finds the outline by trying the readers on small documents.
Outline explore(const sim::Registry& registry);

}  // namespace phalanx::content::schema
