#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "phalanx/sim/document.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/map.hpp"

namespace phalanx::sim {

/// What a client needs to show a definition.
struct Label {
  std::string name;
  std::vector<std::string> tags;
  /// The definition's free `meta` table.
  Node meta;
  /// Of an attribute or an effect: under fog, enemies are not shown it.
  bool is_private = false;
};

/// The names of one kind of definition, in the order of their ids.
class NameList {
 public:
  explicit NameList(std::string kind) : kind_(std::move(kind)) {}

  void add(Label label);

  /// "effect", "unit" and so on, as in the files.
  [[nodiscard]] const std::string& kind() const { return kind_; }
  [[nodiscard]] std::size_t size() const { return labels_.size(); }
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// -1 if there is no such name.
  [[nodiscard]] std::int32_t find(std::string_view name) const;
  /// Empty if there is no such id.
  [[nodiscard]] std::string_view name(std::int32_t id) const;

 private:
  std::string kind_;
  std::vector<Label> labels_;
  std::vector<std::string> names_;
  std::map<std::string, std::int32_t, std::less<>> ids_;
};

/// What the ids in a state or an event stand for. It holds no behaviour, so a mirror client or a
/// replay tool can use it without the components that the rules need.
struct Catalog {
  std::int32_t tick_rate = 30;
  bool turns = false;
  NameList attributes{"attribute"};
  NameList damage_types{"damage"};
  NameList unit_types{"unit"};
  NameList effects{"effect"};
  NameList abilities{"ability"};
  NameList items{"item"};
  /// A game's own commands.
  NameList commands{"command"};
  /// Empty if there is no map.
  NameList terrains{"terrain"};
  /// Null on an open field.
  std::shared_ptr<const TerrainMap> map;
  bool fog = false;
};

/// The column of the `units` table that holds an attribute's present value: "base.hp", "value.armor".
std::string value_column(const Catalog& catalog, AttributeId attribute);
std::string base_column(const Catalog& catalog, AttributeId attribute);

}  // namespace phalanx::sim
