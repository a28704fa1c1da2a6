#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "phalanx/http/http.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/setup.hpp"
#include "view/recording_site.hpp"

namespace phalanx::tools::play {

/// One person's way into the match.
struct Ticket {
  /// None for one who only watches.
  sim::SeatId seat = sim::SeatId::none;
  std::string key;
  std::string token;
  /// The page's address, for a person on another machine.
  std::string link;
};

/// Stands in for a game's backend. Under each ticket's key it has the page, the token and at last the replay.
class GameSite {
 public:
  struct Match {
    std::string name;
    std::uint16_t websocket_port = 0;
    /// The first is the host's, who is also given the others' links.
    std::vector<Ticket> tickets;
  };

  explicit GameSite(const sim::Registry& registry) : registry_(&registry) {}

  /// Any thread may call these three. Until `open`, the site asks a browser to come back.
  void open(Match match);
  void offer_replay(std::filesystem::path recording);
  http::Response answer(const http::Request& request);

 private:
  [[nodiscard]] std::string describe(const Ticket& ticket) const;
  http::Response answer_replay(std::string_view path);

  const sim::Registry* registry_;
  std::mutex mutex_;
  Match match_;
  std::filesystem::path recording_;
  std::unique_ptr<view::RecordingSite> replay_;
};

}  // namespace phalanx::tools::play
