#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

#include "phalanx/server/server.hpp"

namespace phalanx::server {

/// Lines go out on a thread of their own, so a reader that stalls loses lines and delays nobody. Any thread
/// may call it. `match` may be empty.
class Log {
 public:
  /// Clients in a match and strangers outside one can cause lines at will, so each kind has an allowance.
  enum class Source : std::uint8_t { strangers, clients };

  explicit Log(const LogOptions& options);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  void write(LogLevel level, std::string_view match, std::string_view text);
  void write_rationed(Source source, LogLevel level, std::string_view match, std::string_view text);
  /// Call it once a second. It also says how many lines were left out.
  void renew_allowances();

 private:
  struct Output;
  static constexpr std::array<std::uint32_t, 2> lines_a_second{20, 500};

  LogLevel level_;
  bool json_;
  std::unique_ptr<Output> output_;
  std::mutex mutex_;
  std::array<std::uint32_t, 2> allowances_ = lines_a_second;
  std::uint64_t left_out_ = 0;
  std::size_t overruns_told_ = 0;
};

}  // namespace phalanx::server
