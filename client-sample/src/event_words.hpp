#pragma once

#include <span>
#include <string>
#include <vector>

#include "phalanx/client/session.hpp"

namespace phalanx::sample {

/// What a person should hear of a tick. In turns that includes the computer's orders and each hit, which in
/// real time would come too fast to read.
std::vector<std::string> event_news(const client::Session& session, std::span<const sim::Event> events);

}  // namespace phalanx::sample
