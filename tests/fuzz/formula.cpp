// Compiles any text as a formula, and runs those that compile.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/rules.hpp"

namespace {

using namespace phalanx::sim;

Node table(std::initializer_list<std::pair<const char*, Node>> members) {
  Node node = Node::make_table();
  for (const auto& [key, value] : members) node.set(key, value);
  return node;
}

Node text(std::string value) { return Node::make_text(std::move(value)); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Registry registry;
  const Node hit = table({{"kind", text("pre_damage")}, {"amount", text(std::string(data, data + size))}});
  const Node document = table({
      {"effect",
       table({{"burn", table({{"tags", text("hot")}, {"duration", text("2s")}, {"components", hit}})}})},
      {"unit", table({{"a", table({{"attack", Node::make_integer(7)}, {"passives", text("burn")}})}})},
  });
  Diagnostics diagnostics;
  const auto rules = compile_rules(document, registry, diagnostics);
  if (diagnostics.errors() > 0) return 0;

  const Setup setup{.last_tick = {1}, .spawns = {{UnitTypeId{0}, Team{1}}, {UnitTypeId{0}, Team{2}}}};
  Battle(rules, setup).step();
  return 0;
}
