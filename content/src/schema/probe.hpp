#pragma once

#include <functional>
#include <map>
#include <string>

#include "phalanx/sim/document.hpp"
#include "schema/outline.hpp"

namespace phalanx::content::schema {

/// A name that no reader knows, for a probe's text and definitions.
inline constexpr std::string_view filler = "?";

/// Where in a file a value stands.
struct Site {
  /// Gives the smallest file that has the value there.
  std::function<sim::Node(sim::Node)> file_with;
  /// The value's key in its table, if it is in one.
  std::string key;
  /// Names the tables that are found there, such as "unit.computer".
  std::string path;
  bool is_in_list = false;
  int depth = 0;
};

struct AskedKey {
  std::string help;
  bool is_required = false;
  bool is_verb = false;
};

/// What the readers did with one value.
struct Observation {
  /// The plain forms that they asked for.
  ValueOutline forms;
  bool wants_list = false;
  bool wants_members = false;
  bool wants_table = false;
  /// Whether they might want other forms of another kind of value.
  bool was_inspected = false;
  bool has_error = false;

  /// The rest is for a table.
  std::string shared_name;
  std::string help;
  std::map<std::string, AskedKey, std::less<>> keys;
  bool is_closed = false;
};

/// Loads a file with the value at the site, through the readers that load every file. The built-in names
/// that they offer are added to `names`.
Observation probe(const Site& site, sim::Node value, const sim::Registry& registry,
                  std::map<std::string, Words>& names);

}  // namespace phalanx::content::schema
