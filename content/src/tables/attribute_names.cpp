#include "tables/attribute_names.hpp"

#include "phalanx/sim/rules.hpp"
#include "tables/headings.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

std::span<const sim::Node> members_of(const Source& source, std::string_view section) {
  const sim::Node* table = source.document.find(section);
  if (table == nullptr || table->kind != sim::Node::Kind::table) return {};
  return table->children;
}

}  // namespace

AttributeNames::AttributeNames(std::span<const Source> sources) {
  for (const std::string_view name : sim::built_in_attributes()) add(std::string(name), std::string(name));
  for (const Source& source : sources) {
    for (const sim::Node& attribute : members_of(source, "attribute")) add(attribute.key, attribute.key);
  }
  const AttributeNames attributes = *this;
  for (const Source& source : sources) {
    for (const sim::Node& alias : members_of(source, "aliases")) {
      const std::set<std::string> meant = attributes.meanings(alias.text);
      if (meant.size() == 1) add(alias.key, *meant.begin());
    }
  }
}

std::set<std::string> AttributeNames::meanings(const std::string& name) const {
  const auto found = by_folded_name_.find(fold_case(name));
  if (found == by_folded_name_.end()) return {};
  return found->second.contains(name) ? std::set{name} : found->second;
}

std::optional<std::string> AttributeNames::under_heading(const std::string& heading) const {
  if (const std::set<std::string> meant = meanings(heading); meant.size() == 1) return *meant.begin();
  const auto found = by_letters_.find(heading_letters(heading));
  if (found == by_letters_.end() || found->second.size() > 1) return std::nullopt;
  return *found->second.begin();
}

void AttributeNames::add(const std::string& name, const std::string& attribute) {
  by_folded_name_[fold_case(name)].insert(attribute);
  by_letters_[heading_letters(name)].insert(attribute);
  names_.push_back(name);
}

}  // namespace phalanx::content
