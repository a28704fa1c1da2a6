#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/client/game.hpp"

namespace phalanx::client {

/// A server's match, run inside `Game::poll` for one game. docs/local.md is its guide.
///
///     auto match = LocalMatch::start(compiled, {});
///     Game game(*match, (*match)->options(), callbacks);
///
/// Of the options it reads `seat`, `team`, `spectate`, `view`, `events`, `registry` and `faults`.
class LocalMatch : public Host {
 public:
  using Opened = sim::Result<std::shared_ptr<LocalMatch>>;

  static constexpr double min_speed = 0.01;
  static constexpr double max_speed = 1000;

  /// Begins a battle from what `phalanx compile` wrote. The computer plays every seat but the player's.
  static Opened start(std::string_view compiled, Options options, std::optional<std::uint64_t> seed = {});
  /// Goes on from what `save` gave, in the same seat and not paused.
  static Opened load(std::string_view saved, Options options);
  /// Plays any release's recording to a spectator.
  static Opened play(std::string_view recording, Options options);

  /// The game must be made with these.
  [[nodiscard]] virtual const Options& options() const = 0;

  /// The phase is `paused` from the next poll on. Commands wait for the next tick, and all else is answered.
  virtual void set_paused(bool is_paused) = 0;
  /// Multiplies the rules' tick rate.
  virtual sim::Result<> set_speed(double speed) = 0;
  /// The recording so far, with the commands that the game's session has sent. Once the battle has ended it
  /// is complete. A recording that is being played cannot be saved.
  virtual sim::Result<std::string> save(Session& session) = 0;
};

}  // namespace phalanx::client
