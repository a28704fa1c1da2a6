#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

/// Says which sites' pages may connect. A browser lets any page open a WebSocket to any address, so without
/// this a page from anywhere could take a seat on its visitor's own server.
class Origins {
 public:
  static sim::Result<Origins> parse(const std::vector<std::string>& named, bool tokens_are_required);

  /// `origin` is the request's header, which only browsers are sure to send.
  [[nodiscard]] bool allow(const std::optional<std::string>& origin) const;

 private:
  bool allows_all_ = false;
  std::set<std::string> named_;
};

}  // namespace phalanx::server
