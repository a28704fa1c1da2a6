#include "wording.hpp"

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/battle.hpp"

namespace phalanx::client {
namespace {

std::string short_name(std::string_view constant, std::string_view prefix) {
  if (constant.empty()) return "unspecified";
  std::string name(constant.substr(prefix.size()));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

template <class Entries>
void list_game_code(v1::Hello& hello, const std::string& kind, const Entries& entries) {
  for (const auto& [name, entry] : entries) {
    if (!entry.built_in) hello.add_game_code(proto::valid_utf8(kind + name));
  }
}

}  // namespace

v1::Hello make_hello(const Options& options) {
  v1::Hello hello;
  hello.set_protocol_version(v1::PROTOCOL_VERSION);
  hello.set_hash_scheme(std::string(sim::hash_scheme));
  hello.set_match(proto::valid_utf8(options.match));
  if (options.spectate) {
    hello.mutable_spectator();
  } else if (options.team != sim::Team::none) {
    hello.set_team(number(options.team));
  }
  hello.set_zstd(options.zstd);
  if (options.mode == Mode::mirror) {
    hello.set_mode(v1::MODE_MIRROR);
    hello.set_events(options.events);
    return hello;
  }
  hello.set_mode(v1::MODE_LOCKSTEP);
  hello.set_revision(sim::revision);
  list_game_code(hello, "component ", options.registry.components());
  list_game_code(hello, "work function ", options.registry.work_functions());
  list_game_code(hello, "command ", options.registry.commands());
  return hello;
}

std::string name_of(v1::Reason reason) { return short_name(v1::Reason_Name(reason), "REASON_"); }
std::string name_of(v1::EndReason reason) { return short_name(v1::EndReason_Name(reason), "END_REASON_"); }

}  // namespace phalanx::client
