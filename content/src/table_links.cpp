#include <map>
#include <set>
#include <utility>

#include "phalanx/sim/rules.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

std::span<const sim::Node> members_of(const Source& source, std::string_view section) {
  const sim::Node* table = source.document.find(section);
  if (table == nullptr || table->kind != sim::Node::Kind::table) return {};
  return table->children;
}

/// The names by which a table may call each attribute.
class AttributeNames {
 public:
  explicit AttributeNames(std::span<const Source> sources) {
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

  [[nodiscard]] std::set<std::string> meanings(const std::string& name) const {
    const auto found = by_folded_name_.find(fold_case(name));
    if (found == by_folded_name_.end()) return {};
    return found->second.contains(name) ? std::set{name} : found->second;
  }

  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  void add(const std::string& name, const std::string& attribute) {
    by_folded_name_[fold_case(name)].insert(attribute);
    names_.push_back(name);
  }

  std::map<std::string, std::set<std::string>> by_folded_name_;
  std::vector<std::string> names_;
};

void resolve_enhance(sim::Node& enhance, const AttributeNames& names, sim::Diagnostics& diagnostics) {
  for (sim::Node& amount : std::exchange(enhance.children, {})) {
    const std::set<std::string> meant = names.meanings(amount.key);
    if (meant.empty()) {
      diagnostics.error(amount.origin, sim::quote(amount.key) + " is no attribute and is not in [aliases]" +
                                           diagnostics.suggest(amount.key, names.all()));
    } else if (meant.size() > 1) {
      diagnostics.error(amount.origin, sim::quote(amount.key) + " could be " + sim::quote(*meant.begin()) +
                                           " or " + sim::quote(*meant.rbegin()));
    } else if (enhance.find(*meant.begin()) != nullptr) {
      diagnostics.error(amount.origin, sim::quote(*meant.begin()) + " is named twice");
    } else {
      diagnostics.note_use("attribute", *meant.begin());
      enhance.set(*meant.begin(), std::move(amount));
    }
  }
}

/// Gives slots that differ only in case one spelling: that of a TOML file, or else the folded one.
void unify_slots(std::span<Source> sources) {
  std::map<std::string, std::string> spellings;
  std::vector<sim::Node*> in_tables;
  for (Source& source : sources) {
    sim::Node* items = source.document.find("item");
    if (items == nullptr) continue;
    for (sim::Node& item : items->children) {
      sim::Node* slot = item.find("slot");
      if (slot == nullptr) continue;
      if (source.is_table) {
        in_tables.push_back(slot);
      } else {
        spellings.emplace(fold_case(slot->text), slot->text);
      }
    }
  }
  for (sim::Node* slot : in_tables) {
    const std::string folded = fold_case(slot->text);
    slot->text = spellings.try_emplace(folded, folded).first->second;
  }
}

}  // namespace

void link_tables(std::span<Source> sources, sim::Diagnostics& diagnostics) {
  unify_slots(sources);
  const AttributeNames names(sources);
  std::int64_t rows = 0;
  for (Source& source : sources) {
    sim::Node* effects = source.document.find("effect");
    if (!source.is_table || effects == nullptr) continue;
    std::map<std::int32_t, sim::Node*> by_row;
    for (sim::Node& effect : effects->children) by_row[effect.origin.line] = &effect;
    for (const auto& [row, effect] : by_row) {
      effect->set("table_row", sim::Node::make_integer(++rows, effect->origin));
      if (sim::Node* components = effect->find("components")) {
        resolve_enhance(*components->children.front().find("enhance"), names, diagnostics);
      }
    }
  }
}

}  // namespace phalanx::content
