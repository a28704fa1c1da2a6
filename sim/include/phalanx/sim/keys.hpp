#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/key_listener.hpp"

namespace phalanx::sim {

/// One value of a document, which may be absent. A reader of the wrong type or range reports an error
/// and gives the fallback, so that loading goes on and finds the other errors too.
class Field {
 public:
  Field(const Node* node, std::string name, Diagnostics& diagnostics);

  explicit operator bool() const { return node_ != nullptr; }
  [[nodiscard]] const Node* node() const;
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is(Node::Kind kind) const;
  [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }

  [[nodiscard]] bool flag(bool fallback = false) const;
  [[nodiscard]] std::string text(std::string_view fallback = {}) const;
  [[nodiscard]] std::int32_t integer(std::int32_t least, std::int32_t most, std::int32_t fallback) const;
  /// A number within ±limits::max_value.
  [[nodiscard]] Fixed amount(Fixed fallback = {}) const;
  /// The same, and not negative.
  [[nodiscard]] Fixed size(Fixed fallback = {}) const;
  /// `[x, y]`, within ±limits::max_position.
  [[nodiscard]] Point point(Point fallback = {}) const;
  /// A place in the battle: a point, or `{ cell = [column, row] }` for the centre of a cell of the map.
  [[nodiscard]] Point position(const Catalog& catalog, Point fallback = {}) const;
  /// `[column, row]`, within the map.
  [[nodiscard]] MapCell cell(const Catalog& catalog) const;
  /// A list's entries. A lone value is a list of one, and an absent one is empty.
  [[nodiscard]] std::vector<Field> list(std::size_t most) const;
  /// The same, up to limits::max_list_entries.
  [[nodiscard]] std::vector<Field> list() const;
  /// A table's members, whatever their names.
  [[nodiscard]] std::vector<Field> members() const;

  /// The enumerator whose position in `names` the text has.
  template <class Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> names, Enum fallback) const {
    return static_cast<Enum>(position_in(names, static_cast<std::size_t>(fallback)));
  }
  /// The definition that the text names, or `Id::none`.
  template <class Id>
  [[nodiscard]] Id id_in(const NameList& names) const {
    return Id{find_in(names)};
  }
  /// The definitions that a list of texts names.
  template <class Id>
  [[nodiscard]] std::vector<Id> ids_in(const NameList& names) const {
    std::vector<Id> ids;
    for (const Field& entry : list()) {
      if (const Id id = entry.id_in<Id>(names); id != Id::none) ids.push_back(id);
    }
    return ids;
  }

  /// The calls above tell the schema what they take. These three do so for a value that is read by hand, and
  /// check nothing. `suggest` means any text, for which an editor offers some words or names.
  void declare(const ValueForm& form) const;
  void suggest(std::span<const std::string_view> words) const { declare({.words = words}); }
  void suggest(const NameList& names) const { declare({.names = &names}); }

  /// Reports "'name' <complaint>" at this value.
  void error(std::string_view complaint) const;
  void warn(std::string_view complaint) const;

 private:
  friend class Keys;

  [[nodiscard]] bool has_kind(Node::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
  [[nodiscard]] bool expect(Node::Kind kind, std::string_view wanted) const;
  [[nodiscard]] Fixed number_within(std::int32_t bound, Fixed fallback) const;
  [[nodiscard]] std::size_t position_in(std::span<const std::string_view> names, std::size_t fallback) const;
  [[nodiscard]] std::int32_t find_in(const NameList& names) const;

  const Node* node_;
  std::string name_;
  Diagnostics* diagnostics_;
};

/// Reads a table of a document. The keys that were asked for are the valid ones.
class Keys {
 public:
  /// `what` names the table in messages, such as "effect 'burn'". An absent table reads as empty.
  /// A table that takes the same keys in many places has a `shared_name`, under which the schema describes it
  /// once.
  Keys(const Field& table, std::string what, std::string_view shared_name = {});

  /// `help` explains the key in an editor. A key that is asked for twice needs it only once.
  Field optional(std::string_view key, std::string_view help = {});
  Field required(std::string_view key, std::string_view help = {});
  /// The position in `keys` of the only one that is there. None or several is an error, and gives
  /// `keys.size()`.
  std::size_t one_of(std::span<const std::string_view> keys);
  std::size_t one_of(std::span<const Key> keys);
  /// Explains the table as a whole in an editor.
  void describe(std::string_view help) const;
  /// Reports every key that nobody asked for, with what may have been meant. Call it last.
  void reject_unknown() const;

  /// Reports "<what> <complaint>" at the table.
  void error(std::string_view complaint) const;
  void warn(std::string_view complaint) const;
  [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }

 private:
  Field ask(Key key, KeyListener::Presence presence);

  const Node* table_ = nullptr;
  std::string what_;
  Diagnostics* diagnostics_;
  std::vector<std::string> known_;
};

/// The lowest and the highest corner of the rectangle between two positions. A corner that is given as a cell
/// takes in that cell, and on hexes every cell of its column.
std::pair<Point, Point> read_rectangle(const Field& from, const Field& to, const Catalog& catalog);

}  // namespace phalanx::sim
