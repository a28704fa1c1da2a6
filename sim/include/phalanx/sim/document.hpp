#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

/// Where a value was written. It serves messages, and is no part of the encoding.
struct Origin {
  std::shared_ptr<const std::string> file;
  /// The line, or the row of a spreadsheet. 0 if unknown.
  std::int32_t line = 0;
  /// The column's heading, in a spreadsheet.
  std::string column;
};

/// A tree of plain values: the form in which rules and set-ups reach the simulation, whatever file
/// they came from, and in which they are hashed, recorded and sent.
struct Node {
  enum class Kind : std::uint8_t { table, list, text, integer, decimal, flag };

  Kind kind = Kind::table;
  /// An integer, a decimal's thousandths, or a flag's 0 or 1.
  std::int64_t number = 0;
  std::string text;
  /// A list's entries, or a table's members in the byte order of their keys.
  std::vector<Node> children;
  /// Its name in the table that holds it.
  std::string key;
  Origin origin;

  static Node make_table(Origin origin = {});
  static Node make_list(Origin origin = {});
  static Node make_text(std::string text, Origin origin = {});
  static Node make_integer(std::int64_t value, Origin origin = {});
  /// A whole number becomes an integer, so that `1.0` and `1` hash alike.
  static Node make_decimal(std::int64_t thousandths, Origin origin = {});
  static Node make_flag(bool value, Origin origin = {});

  /// A table's member, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  /// Adds or replaces a table's member.
  Node& set(std::string name, Node value);
};

/// The canonical bytes of a tree. A node is its kind in one byte, then: for a table, a count and that
/// many pairs of text and node; for a list, a count and that many nodes; for text, a count and that
/// many bytes; otherwise the number. Counts take 4 bytes and numbers 8, little-endian.
std::string encode(const Node& node);

/// Accepts only what `encode` writes.
Result<Node> decode(std::string_view bytes);

}  // namespace phalanx::sim
