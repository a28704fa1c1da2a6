#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sources.hpp"

namespace phalanx::content {

/// The names by which a table may call each attribute.
class AttributeNames {
 public:
  explicit AttributeNames(std::span<const Source> sources);

  /// The attributes that a name or an alias could stand for, in any letter case.
  [[nodiscard]] std::set<std::string> meanings(const std::string& name) const;
  /// The one attribute that a heading stands for, however its words are joined.
  [[nodiscard]] std::optional<std::string> under_heading(const std::string& heading) const;
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  void add(const std::string& name, const std::string& attribute);

  std::map<std::string, std::set<std::string>> by_folded_name_;
  std::map<std::string, std::set<std::string>> by_letters_;
  std::vector<std::string> names_;
};

}  // namespace phalanx::content
