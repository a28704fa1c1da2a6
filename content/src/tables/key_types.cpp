#include "tables/key_types.hpp"

#include <algorithm>

#include "extends.hpp"
#include "phalanx/content/limits.hpp"
#include "phalanx/sim/rules.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

/// It is both a formula and, in the sample rules, the name of a definition of every kind.
constexpr const char* sample_name = "1";

/// A component's `kind` decides what its other keys take, so it stays as it is written.
bool is_kept(const Node& leaf) { return leaf.key == "kind"; }

/// The member with the sample in each cell, and that cell's position from 1 as the sample's line.
Node with_samples(Node member, const Node& sample) {
  std::int32_t line = 0;
  for (Node* leaf : leaves_of(member)) {
    ++line;
    if (is_kept(*leaf)) continue;
    std::string key = std::move(leaf->key);
    *leaf = sample;
    leaf->key = std::move(key);
    leaf->origin = {.line = line};
  }
  return member;
}

Node sample_rules(const std::string& kind, const Node& member) {
  Node rules;
  for (const std::string_view each : definition_kinds) rules.set(std::string(each), {}).set(sample_name, {});
  // Only an item that can be worn may be named under `equipped`.
  rules.find("item")->children.front().set("slot", Node::make_text(sample_name));
  rules.find(kind)->set("sample", {}).set(member.key, member);
  return rules;
}

using Complaints = std::vector<std::string>;

/// A key may be faulted for what the sample lacks, whatever its type, so the types with fewest complaints
/// win.
KeyType type_from(const Complaints& list, const Complaints& number, const Complaints& flag,
                  const Complaints& text) {
  const std::size_t fewest = std::min({number.size(), flag.size(), text.size()});
  const bool is_free = list.empty() && number.empty() && flag.empty() && text.empty();
  return {.is_free = is_free,
          .list = list.empty() && !is_free,
          .number = number.size() == fewest,
          .flag = flag.size() == fewest,
          .is_unknown = !is_free && list == number && list == flag && list == text};
}

void add_leaves(Node& node, std::vector<Node*>& leaves) {
  if (node.kind != Node::Kind::table && node.kind != Node::Kind::list) leaves.push_back(&node);
  for (Node& child : node.children) add_leaves(child, leaves);
}

}  // namespace

const std::vector<KeyType>* KeyTypes::of(const std::string& kind, const Node& member) {
  Node numbers = with_samples(member, Node::make_integer(1));
  const std::string shape = kind + '\0' + member.key + '\0' + sim::encode(numbers);
  if (const auto known = by_shape_.find(shape); known != by_shape_.end()) return &known->second;
  if (by_shape_.size() == limits::max_table_shapes) return nullptr;

  const std::size_t cells = leaves_of(numbers).size();
  const auto complaints_at = [&](const Node& sample) {
    sim::Diagnostics found;
    sim::compile_rules(sample_rules(kind, with_samples(member, sample)), built_in_, found);
    std::vector<Complaints> complaints(cells);
    for (const sim::Diagnostic& each : found.all()) {
      if (each.severity == sim::Diagnostic::Severity::error && !each.origin.file && each.origin.line > 0)
        complaints[static_cast<std::size_t>(each.origin.line) - 1].push_back(each.message);
    }
    return complaints;
  };
  const std::vector<Complaints> list = complaints_at(Node::make_list());
  const std::vector<Complaints> number = complaints_at(Node::make_integer(1));
  const std::vector<Complaints> flag = complaints_at(Node::make_flag(true));
  const std::vector<Complaints> text = complaints_at(Node::make_text(sample_name));
  std::vector<KeyType>& types = by_shape_[shape];
  for (std::size_t i = 0; i < cells; ++i) types.push_back(type_from(list[i], number[i], flag[i], text[i]));
  return &types;
}

std::vector<Node*> leaves_of(Node& node) {
  std::vector<Node*> leaves;
  add_leaves(node, leaves);
  return leaves;
}

}  // namespace phalanx::content
