#include <map>
#include <set>
#include <utility>

#include "sources.hpp"
#include "tables/attribute_names.hpp"
#include "tables/definition_rows.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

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

/// Gives the cells under `Slot` one spelling for each slot: that of some key `slot`, or else the folded one.
void unify_slots(std::span<Source> sources) {
  std::map<std::string, std::string> spellings;
  std::vector<sim::Node*> in_tables;
  for (Source& source : sources) {
    sim::Node* items = source.document.find("item");
    if (items == nullptr) continue;
    for (sim::Node& item : items->children) {
      sim::Node* slot = item.find("slot");
      if (slot == nullptr) continue;
      if (source.has_fixed_columns()) {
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

void link_tables(std::span<Source> sources, Repeats& repeats, sim::Diagnostics& diagnostics) {
  const AttributeNames names(sources);
  read_definition_rows(sources, names, repeats, diagnostics);
  unify_slots(sources);
  std::int64_t rows = 0;
  for (Source& source : sources) {
    sim::Node* effects = source.document.find("effect");
    if (!source.has_fixed_columns() || effects == nullptr) continue;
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
