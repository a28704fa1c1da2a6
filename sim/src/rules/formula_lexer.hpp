#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "phalanx/sim/diagnostics.hpp"
#include "rules/decimal.hpp"

namespace phalanx::sim {

/// Takes a formula's text apart. After its first fault it reads as if at the end, which stops the parser.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(trimmed(text)) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] const std::string& fault() const { return fault_; }

  void fail(std::string fault) {
    if (fault_.empty()) fault_ = std::move(fault);
    rest_ = {};
  }

  void fail_expecting(std::string_view wanted) {
    fail("expected " + std::string(wanted) + (at_end() ? " at the end" : " before " + quote(rest_)) +
         advice());
  }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    skip(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) fail_expecting(quote(symbol));
  }

  bool take_keyword(std::string_view keyword) { return next_word() == keyword && take(keyword); }

  /// Empty if no word comes next.
  std::string_view take_word() {
    const std::string_view word = next_word();
    skip(word.size());
    return word;
  }

  /// A word, or any text between single or double quotes.
  std::string_view take_name() {
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) return take_word();
    const std::size_t close = rest_.find(rest_.front(), 1);
    if (close == std::string_view::npos) return {};
    const std::string_view name = rest_.substr(1, close - 1);
    skip(close + 1);
    return name;
  }

  std::optional<std::int64_t> take_number() {
    const std::optional<std::int64_t> millionths = take_millionths(rest_);
    skip(0);
    return millionths;
  }

 private:
  // Every byte of a character outside ASCII is a letter, so names may be in any script.
  static constexpr bool is_letter(char letter) {
    return (lower(letter) >= 'a' && lower(letter) <= 'z') || letter == '_' || is_digit(letter) ||
           static_cast<std::uint8_t>(letter) >= 0x80;
  }

  /// What to write for an operator of another language, if one comes next.
  [[nodiscard]] std::string advice() const {
    static constexpr auto foreign = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"&", "; write 'and' for '&&'"},
        {"AND", "; write 'and' in lower case"},
        {"|", "; write 'or' for '||'"},
        {"OR", "; write 'or' in lower case"},
        {"!=", ""},
        {"!", "; write 'not' for '!'"},
        {"~=", "; write '!=' for '~='"},
        {"?", "; write if(c, a, b) for c ? a : b"},
        {"%", "; write 30% as 0.3, and a remainder as a - b * floor(a / b)"},
        {"^", "; write a * a for a square"},
    });
    for (const auto& [symbol, text] : foreign) {
      if (rest_.starts_with(symbol)) return std::string(text);
    }
    return {};
  }

  [[nodiscard]] std::string_view next_word() const {
    std::size_t length = 0;
    while (length < rest_.size() && is_letter(rest_[length])) ++length;
    return rest_.substr(0, length);
  }

  void skip(std::size_t bytes) { rest_ = trimmed(rest_.substr(bytes)); }

  std::string_view rest_;
  std::string fault_;
};

}  // namespace phalanx::sim
