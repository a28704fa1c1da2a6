#include "phalanx/sim/diagnostics.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/state.hpp"
#include "rules/ascii.hpp"

namespace phalanx::sim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), std::size_t{0});
  for (const char from : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i <= b.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(from) == lower(b[i - 1]) ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const Origin& origin = diagnostic.origin;
  std::string text;
  if (origin.file) text += *origin.file + (origin.line > 0 ? ":" + std::to_string(origin.line) : "") + ": ";
  text += diagnostic.severity == Diagnostic::Severity::error ? "error: " : "warning: ";
  if (!origin.column.empty()) text += "column " + origin.column + ": ";
  return text + diagnostic.message;
}

void Diagnostics::error(const Origin& origin, std::string message) {
  if (errors_++ < most_kept) all_.push_back({Diagnostic::Severity::error, origin, std::move(message)});
}

void Diagnostics::warn(const Origin& origin, std::string message) {
  if (warnings_++ < most_kept) all_.push_back({Diagnostic::Severity::warning, origin, std::move(message)});
}

std::string Diagnostics::error_text() const {
  std::string text;
  for (const Diagnostic& diagnostic : all_) {
    if (diagnostic.severity != Diagnostic::Severity::error) continue;
    text += (text.empty() ? "" : "\n") + to_string(diagnostic);
  }
  return text;
}

void Diagnostics::note_use(std::string_view kind, std::string_view name) { used_.emplace(kind, name); }

bool Diagnostics::is_used(std::string_view kind, std::string_view name) const {
  return used_.contains({std::string(kind), std::string(name)});
}

std::string Diagnostics::suggest(std::string_view name, std::span<const std::string> candidates) const {
  if (errors_ >= most_kept || name.size() > limits::max_name_bytes) return {};
  const std::string* nearest = nullptr;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string& candidate : candidates) {
    const std::size_t length_gap =
        std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (length_gap >= least) continue;
    if (const std::size_t distance = edit_distance(name, candidate); distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : "; did you mean " + quote(*nearest) + "?";
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    const auto byte = static_cast<std::uint8_t>(letter);
    const bool continues_character = (byte & 0xC0U) == 0x80U;
    if (quoted.size() > limits::max_name_bytes && !continues_character) return quoted + "...'";
    quoted += is_control(letter) ? "\\x" + hash_text(byte).substr(14) : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace phalanx::sim
