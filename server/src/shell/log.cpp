#include "shell/log.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <utility>

#include "phalanx/content/printable.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t most_queued_lines = 4096;
constexpr std::size_t most_line_bytes = 2048;
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err};

class CallerSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit CallerSink(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    take_({line.data(), line.size() - 1});
  }
  void flush_() override {}

 private:
  std::function<void(std::string_view)> take_;
};

std::string json_text(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

struct Log::Output {
  std::shared_ptr<spdlog::async_logger> logger;
  /// Last, so that it has written all and ended before the sink goes.
  std::shared_ptr<spdlog::details::thread_pool> thread;
};

Log::Log(const LogOptions& options)
    : level_(options.level), json_(options.json), output_(std::make_unique<Output>()) {
  const spdlog::sink_ptr sink = options.sink ? spdlog::sink_ptr(std::make_shared<CallerSink>(options.sink))
                                             : std::make_shared<spdlog::sinks::stderr_sink_mt>();
  output_->thread = std::make_shared<spdlog::details::thread_pool>(most_queued_lines, 1);
  output_->logger = std::make_shared<spdlog::async_logger>("phalanx", sink, output_->thread,
                                                           spdlog::async_overflow_policy::overrun_oldest);
  output_->logger->set_level(spdlog::level::debug);
  output_->logger->set_pattern(
      json_ ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %l %v",
      spdlog::pattern_time_type::utc);
}

Log::~Log() = default;

void Log::write(LogLevel level, std::string_view match, std::string_view text) {
  if (level < level_) return;
  text = text.substr(0, most_line_bytes);
  std::string line;
  if (json_) {
    if (!match.empty()) line = "\"match\":" + json_text(match) + ",";
    line += "\"message\":" + json_text(text);
  } else {
    if (!match.empty()) line = "match " + sim::quote(match) + ": ";
    line += content::printable(text);
  }
  output_->logger->log(spdlog_levels.at(sim::index(level)), spdlog::string_view_t(line));
}

void Log::write_rationed(Source source, LogLevel level, std::string_view match, std::string_view text) {
  if (level < level_) return;
  {
    const std::scoped_lock lock(mutex_);
    std::uint32_t& allowance = allowances_.at(sim::index(source));
    if (allowance == 0) {
      ++left_out_;
      return;
    }
    --allowance;
  }
  write(level, match, text);
}

void Log::renew_allowances() {
  std::unique_lock lock(mutex_);
  allowances_ = lines_a_second;
  const std::size_t overruns = output_->thread->overrun_counter();
  const std::uint64_t lost = std::exchange(left_out_, 0) + overruns - std::exchange(overruns_told_, overruns);
  lock.unlock();
  if (lost > 0) write(LogLevel::warning, {}, fmt::format("lines left out of the log: {}", lost));
}

}  // namespace phalanx::server
