#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "phalanx/sim/document.hpp"

namespace phalanx::sim {

class KeyListener;

struct Diagnostic {
  enum class Severity : std::uint8_t { error, warning };

  Severity severity = Severity::error;
  Origin origin;
  std::string message;
};

/// "units.toml:12: error: ..." or "buffs.csv:3: error: column Duration: ...".
std::string to_string(const Diagnostic& diagnostic);

/// Collects what is wrong with some content, so that one run reports all of it.
class Diagnostics {
 public:
  /// More than this many of one severity are counted and not kept.
  static constexpr std::size_t most_kept = 500;

  void error(const Origin& origin, std::string message);
  void warn(const Origin& origin, std::string message);

  [[nodiscard]] std::size_t errors() const { return errors_; }
  [[nodiscard]] std::size_t warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  /// The errors that were kept, one a line.
  [[nodiscard]] std::string error_text() const;

  /// Readers note each definition that something names, so that the rest can be called unused.
  /// `kind` is the definition's table: "effect", "unit", "ability", "item", "attribute", "damage".
  void note_use(std::string_view kind, std::string_view name);
  [[nodiscard]] bool is_used(std::string_view kind, std::string_view name) const;

  /// Whoever knows a file's layout notes where its keys belong, such as "under [rules]", so that the reader
  /// of another table can say where one has strayed from.
  void note_home(std::string_view key, std::string_view place);
  /// Empty if none was noted.
  [[nodiscard]] std::string_view home_of(std::string_view key) const;

  /// "; did you mean 'x'?" if `name` is likely a slip or a synonym for a candidate, and otherwise nothing.
  [[nodiscard]] std::string guess(std::string_view name, std::span<const std::string> candidates) const;
  /// The guess, or else "; the choices are a, b, c", cut short if there are many.
  [[nodiscard]] std::string suggest(std::string_view name, std::span<const std::string> candidates) const;

  /// Every `Field` and `Keys` that reports here also tells the listener what it is asked. Null for none.
  void set_listener(KeyListener* listener) { listener_ = listener; }
  [[nodiscard]] KeyListener* listener() const { return listener_; }

 private:
  KeyListener* listener_ = nullptr;
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  std::set<std::pair<std::string, std::string>> used_;
  std::map<std::string, std::string, std::less<>> homes_;
};

/// A user's text in single quotes, with control characters escaped and a long one cut short.
std::string quote(std::string_view text);

}  // namespace phalanx::sim
