#pragma once

#include <cstdint>

#include "admin/host.hpp"
#include "shell/crew.hpp"

namespace phalanx::server {

/// The operator's matches are made however busy the threads are.
enum class Founder : std::uint8_t { backend, command_line };

/// Makes a match and its files, and hands it to a worker. The caller has claimed the id, and unless the
/// answer is `created` this releases it. It blocks.
Creation found_match(MatchSpec spec, Founder founder, Services& services, Crew& crew);

/// For an id that stands for a match already.
Creation compare_fingerprints(std::uint64_t known, std::uint64_t wanted);
Creation held_elsewhere();

}  // namespace phalanx::server
