#pragma once

#include <chrono>
#include <stdexcept>

#include "phalanx/client/local_match.hpp"
#include "phalanx/server/compiled_scenario.hpp"
#include "support/served_scenarios.hpp"

namespace phalanx::testing {

using client::LocalMatch;

inline std::string compiled(const std::string& name) {
  return server::encode_compiled(served_scenario(name));
}

inline std::string error_of(const LocalMatch::Opened& opened) {
  return opened ? "it opened" : opened.error().message;
}

/// A game with a local match, on a clock that the test moves.
class LocalPlayer {
 public:
  explicit LocalPlayer(const LocalMatch::Opened& opened)
      : match(opened ? *opened : throw std::runtime_error(opened.error().message)),
        game(match, match->options(),
             {.on_notice = [this](const client::Notice& notice) { notices.list.push_back(notice); }}) {
    game.poll(now_);
  }

  /// One frame is one tick at 30 a second.
  void frames(int count, std::chrono::nanoseconds each = std::chrono::nanoseconds(33'333'334)) {
    for (int i = 0; i < count; ++i) game.poll(now_ += each);
  }

  client::Ended play_out() {
    for (int i = 0; i < 100'000 && !status().finished; ++i) frames(1, std::chrono::milliseconds(250));
    if (notices.ending() != "ended") throw std::runtime_error("the game is " + notices.ending());
    return notices.all<client::Ended>().front();
  }

  std::string save() { return *match->save(game.session()); }
  const client::Status& status() { return game.session().status(); }
  std::int32_t tick() { return status().tick.count; }

  Notices notices;
  std::shared_ptr<LocalMatch> match;
  client::Game game;

 private:
  client::Time now_;
};

}  // namespace phalanx::testing
