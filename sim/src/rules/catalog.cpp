#include "phalanx/sim/catalog.hpp"

namespace phalanx::sim {

void NameList::add(Label label) {
  ids_.emplace(label.name, static_cast<std::int32_t>(size()));
  names_.push_back(label.name);
  labels_.push_back(std::move(label));
}

std::int32_t NameList::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? -1 : found->second;
}

std::string_view NameList::name(std::int32_t id) const {
  if (id < 0 || std::cmp_greater_equal(id, size())) return {};
  return names_[static_cast<std::size_t>(id)];
}

std::string base_column(const Catalog& catalog, AttributeId attribute) {
  return std::string("base.").append(catalog.attributes.name(number(attribute)));
}

std::string value_column(const Catalog& catalog, AttributeId attribute) {
  if (is_resource(attribute)) return base_column(catalog, attribute);
  return std::string("value.").append(catalog.attributes.name(number(attribute)));
}

}  // namespace phalanx::sim
