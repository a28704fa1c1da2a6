#include "extends.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "phalanx/content/limits.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

/// These keys tell one definition from the others, so no two could share them.
bool is_identity(std::string_view kind, std::string_view key) {
  return kind == "effect" ? key == "id" || key == "table_row" : kind == "terrain" && key == "symbol";
}

bool has_built_ins(std::string_view kind) {
  return kind == "attribute" || kind == "damage" || kind == "selector" || kind == "terrain";
}

std::size_t values_in(const Node& node) {
  std::size_t values = 1 + ((node.key.size() + node.text.size()) / limits::inherited_bytes_per_value);
  for (const Node& child : node.children) values += values_in(child);
  return values;
}

void drop_extends(Node& definition) {
  std::erase_if(definition.children, [](const Node& member) { return member.key == "extends"; });
}

/// "a -> b -> a", cut short if it is long.
std::string spell_loop(std::span<Node* const> loop) {
  constexpr std::size_t most_shown = 8;
  std::string text;
  for (const Node* definition : loop.first(std::min(loop.size(), most_shown)))
    text += sim::quote(definition->key) + " -> ";
  return text + (loop.size() > most_shown ? "... -> " : "") + sim::quote(loop.front()->key);
}

class Extender {
 public:
  /// `patched` is null unless `rules` is a patch.
  Extender(Node& rules, const Node* patched, Repeats& repeats, sim::Diagnostics& diagnostics)
      : rules_(&rules), patched_(patched), repeats_(&repeats), diagnostics_(&diagnostics) {}

  void resolve_all() {
    for (const std::string_view kind : definition_kinds) {
      section_ = rules_->find(kind);
      if (section_ == nullptr) continue;
      names_.clear();
      for (Node& definition : section_->children) {
        if (diagnostics_->listener() != nullptr) declare_extends(definition);
        resolve_chain(definition);
      }
    }
    if (patched_ != nullptr) return;
    for (Node* definition : failed_) drop_extends(*definition);
  }

 private:
  /// The key is gone by the time that the definition's own reader runs, so the schema learns of it here.
  void declare_extends(const Node& definition) const {
    sim::Keys keys(sim::Field(&definition, definition.key, *diagnostics_), section_->key);
    keys.optional("extends", "Another definition of this kind, whose keys this one starts from.")
        .suggest(sim::NameList(section_->key));
  }

  /// A number under `extends` sets the attribute of that name, in a game that has one.
  [[nodiscard]] const Node* extends_of(const Node& definition) const {
    const Node* extends = definition.find("extends");
    if (extends == nullptr || extends->kind == Node::Kind::text || section_->key != "unit") return extends;
    const auto has_attribute = [](const Node* rules) {
      const Node* attributes = rules != nullptr ? rules->find("attribute") : nullptr;
      return attributes != nullptr && attributes->find("extends") != nullptr;
    };
    return has_attribute(rules_) || has_attribute(patched_) ? nullptr : extends;
  }

  /// It goes up to a definition that is written out and then back down, so a long chain needs no deep stack.
  void resolve_chain(Node& first) {
    std::vector<Node*> chain;
    std::set<const Node*> in_chain;
    const Node* base = &first;
    while (base != nullptr && extends_of(*base) != nullptr) {
      Node* heir = section_->find(base->key);
      if (heir != base || failed_.contains(heir)) {
        base = nullptr;
      } else if (!in_chain.insert(heir).second) {
        field_of(*heir).error("goes in a loop: " + spell_loop({std::ranges::find(chain, heir), chain.end()}));
        base = nullptr;
      } else {
        chain.push_back(heir);
        base = base_of(*heir);
      }
    }
    for (; !chain.empty() && base != nullptr && inherit(*chain.back(), *base); chain.pop_back())
      base = chain.back();
    failed_.insert(chain.begin(), chain.end());
  }

  [[nodiscard]] sim::Field field_of(const Node& heir) const {
    return {heir.find("extends"), "extends", *diagnostics_};
  }

  const Node* base_of(const Node& heir) {
    const sim::Field extends = field_of(heir);
    if (!extends.is(Node::Kind::text)) {
      extends.error("must be the name of one " + section_->key);
      return nullptr;
    }
    const std::string name = extends.text();
    const Node* own = section_->find(name);
    const Node* earlier = patched_ != nullptr ? patched_->find(section_->key) : nullptr;
    if (earlier != nullptr && (own == nullptr || own == &heir)) return earlier->find(name);
    if (own != nullptr) {
      repeats_->note_base(section_->key, name);
      return own;
    }
    for (std::size_t i = names_.size(); i < std::min(section_->children.size(), sim::limits::max_definitions);
         ++i)
      names_.push_back(section_->children[i].key);
    extends.error(
        "names the unknown " + section_->key + " " + sim::quote(name) +
        (has_built_ins(section_->key) ? " (one that is only built in has no keys to pass on)" : "") +
        diagnostics_->suggest(name, names_));
    return nullptr;
  }

  bool inherit(Node& heir, const Node& base) {
    if (copied_ > limits::max_inherited_values) return false;
    copied_ += values_in(base);
    if (copied_ > limits::max_inherited_values) {
      field_of(heir).error("passes the limit of " + std::to_string(limits::max_inherited_values) +
                           " values that all definitions together may inherit");
      return false;
    }
    drop_extends(heir);
    // A patch's definition that extends its former self is still the same one.
    const std::string kind = heir.key == base.key ? "" : section_->key;
    add_missing(heir, base, section_->key + " " + sim::quote(heir.key), kind);
    return true;
  }

  /// Tables merge key by key. Any other value, or an empty table, replaces the base's. With a `kind`, the
  /// keys that identify a definition of that kind are left out.
  void add_missing(Node& table, const Node& base, const std::string& heir, std::string_view kind) const {
    if (table.kind != Node::Kind::table || base.kind != Node::Kind::table) return;
    std::vector<Node> inherited;
    for (const Node& member : base.children) {
      if (is_identity(kind, member.key)) continue;
      if (Node* own = table.find(member.key); own == nullptr) {
        repeats_->mark_inherited(inherited.emplace_back(member), heir);
      } else if (!own->children.empty()) {
        add_missing(*own, member, heir, {});
      }
    }
    std::ranges::move(inherited, std::back_inserter(table.children));
    std::ranges::sort(table.children, {}, &Node::key);
  }

  Node* rules_;
  const Node* patched_;
  Repeats* repeats_;
  sim::Diagnostics* diagnostics_;
  Node* section_ = nullptr;
  /// The section's names, once a guess has needed them.
  std::vector<std::string> names_;
  /// Those that still have `extends`, for a cause that has been reported.
  std::set<Node*> failed_;
  std::size_t copied_ = 0;
};

}  // namespace

void resolve_extends(Node& rules, Repeats& repeats, sim::Diagnostics& diagnostics) {
  Extender(rules, nullptr, repeats, diagnostics).resolve_all();
}

Node extended_over(Node patch, const Node& rules) {
  Repeats repeats;
  sim::Diagnostics unheard;
  Extender(patch, &rules, repeats, unheard).resolve_all();
  return patch;
}

}  // namespace phalanx::content
