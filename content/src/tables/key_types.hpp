#pragma once

#include <map>
#include <string>
#include <vector>

#include "phalanx/sim/document.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::content {

/// What a key takes. By default it takes anything, as the keys of `meta` do.
struct KeyType {
  bool is_free = true;
  bool list = false;
  bool number = true;
  bool flag = true;
  /// No value would do, so there is no such key.
  bool is_unknown = false;
};

/// A cell does not say whether `7` is a number or a name, or `burn` one name or a list of one. This finds out
/// from the simulation's own readers, by compiling a sample of each type in the cell's place, so no list of
/// keys is kept here. Only built-in components are asked, so that every program reads a table alike.
class KeyTypes {
 public:
  /// `member` is one key of a definition, with a text node for each cell. This gives the type of each of
  /// those, in the order of `leaves_of`, or null past `limits::max_table_shapes`.
  const std::vector<KeyType>* of(const std::string& kind, const sim::Node& member);

 private:
  sim::Registry built_in_;
  std::map<std::string, std::vector<KeyType>> by_shape_;
};

/// The values in a tree that are neither tables nor lists.
std::vector<sim::Node*> leaves_of(sim::Node& node);

}  // namespace phalanx::content
