#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "phalanx/sim/result.hpp"

namespace phalanx::proto {

/// On fewer bytes, zstd takes longer than a small battle's tick, and saves next to nothing.
inline constexpr std::size_t bytes_worth_compressing = 256;

/// One zstd frame that states its size and depends on nothing before it.
std::string compress(std::string_view bytes, int level = 1);

/// The zstd frame that the bytes begin with, or all of them if they begin with none.
std::string_view first_frame(std::string_view bytes);

/// Takes exactly one zstd frame that states its size, and refuses a size over `max_bytes` before it
/// allocates.
sim::Result<std::string> decompress(std::string_view frame, std::size_t max_bytes);

}  // namespace phalanx::proto
