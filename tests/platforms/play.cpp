// play BUNDLE prints the hash of every tick of every battle. It is built for each platform.
#include <array>
#include <cstdio>

#include "bundle.hpp"
#include "phalanx/sim/rules.hpp"

namespace {

using namespace phalanx;

std::string read_file(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) sim::broken_invariant("the bundle opens");
  std::string bytes;
  std::array<char, 65536> block{};
  while (std::feof(file) == 0 && std::ferror(file) == 0)
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file));
  (void)std::fclose(file);
  return bytes;
}

void play(const sim::Node& entry) {
  const auto rules = sim::decode_rules(entry.find("rules")->text, {});
  sim::ensure(static_cast<bool>(rules), "the rules compile");
  sim::Diagnostics diagnostics;
  sim::Battle battle(*rules, sim::read_setup(*entry.find("setup"), **rules, diagnostics));
  const std::vector<sim::Node>& script = entry.find("commands")->children;
  for (auto next = script.begin();;) {
    (void)std::fputs(testing::hash_line(entry.find("name")->text, battle).c_str(), stdout);
    if (battle.is_over()) return;
    std::vector<sim::Command> commands;
    for (; next != script.end() && testing::unbundled(*next).first == battle.tick() + 1; ++next)
      commands.push_back(testing::unbundled(*next).second);
    battle.step(commands);
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): one target has no exceptions, and an abort fails the test.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto bundle = sim::decode(read_file(argv[1]));
  if (!bundle) return 2;
  for (const sim::Node& entry : bundle->children) play(entry);
}
