#pragma once

#include <string>

#include "phalanx/proto/playback.hpp"
#include "phalanx/server/spec.hpp"

/// These make a match that plays a recording again. Each takes a playback that has come to its end.
namespace phalanx::server {

Foregone recorded_outcome(const proto::Playback& playback);

/// A streamed match runs no rules, so it needs of them only what its clients are sent.
content::Scenario scenario_to_stream(const std::string& name, const proto::Playback& playback);

}  // namespace phalanx::server
