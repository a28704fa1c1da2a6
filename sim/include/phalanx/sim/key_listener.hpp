#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "phalanx/sim/document.hpp"

namespace phalanx::sim {

class NameList;

/// A key of a table, and the sentence that explains it in an editor.
struct Key {
  std::string_view name;
  std::string_view help;
};

/// One way in which a value may be written.
struct ValueForm {
  enum class Kind : std::uint8_t {
    flag,
    integer,
    number,
    /// Any text. An editor offers `words` and `names`.
    text,
    /// One of `words`, unless the reader first looked at the value as any text.
    choice,
    /// One of `words`, whatever else the reader does with the text.
    only_choice,
    /// Two numbers, or two integers.
    point,
    cell,
    /// A list, for which a lone value may stand.
    list,
    /// A table whose members may have any names.
    members,
  };

  Kind kind = Kind::text;
  /// The bounds of a number, or of each in a pair. Two equal ones mean that there are none.
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::span<const std::string_view> words;
  const NameList* names = nullptr;
};

/// Hears what the readers ask of a document's values, which is how a schema is made with no second list of
/// keys. Views last only for the call. See `Diagnostics::set_listener`.
class KeyListener {
 public:
  enum class Presence : std::uint8_t { optional, required, one_of };

  virtual ~KeyListener() = default;

  /// The reader wants the value in this form, whichever form it has.
  virtual void on_read(const Node& value, const ValueForm& form) = 0;
  /// The reader looked at what kind of value it is, and so may want other forms of another kind.
  virtual void on_inspected(const Node& value) = 0;
  /// The reader wants a table with known keys. `shared_name` is as `Keys` was given it.
  virtual void on_table(const Node& value, std::string_view shared_name) = 0;
  virtual void on_key(const Node& table, const Key& key, Presence presence) = 0;
  virtual void on_described(const Node& table, std::string_view help) = 0;
  /// The table may have only the keys that were asked for.
  virtual void on_closed(const Node& table) = 0;
};

}  // namespace phalanx::sim
