#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::content {

/// Keeps one mistake from being reported for every definition that has it: a key that others inherit, or a
/// misspelt heading above many rows. Such values carry a mark in their origin.
class Repeats {
 public:
  /// A copy of a file's name that is known by its address, to be used as an origin's `file`.
  using Mark = std::shared_ptr<const std::string>;

  /// For the cells under a heading that is no key.
  Mark mark_column(const std::string& file);
  /// Marks a copy of a base's value, and all within it, as inherited by `heir`, such as "unit 'knight'".
  void mark_inherited(sim::Node& value, const std::string& heir);
  void note_base(const std::string& kind, const std::string& name) { bases_.emplace(kind, name); }
  /// Counts as used each base that nothing else uses. Its heirs complete it, so from now on only they are
  /// warned of.
  void excuse_bases(sim::Node& rules, sim::Diagnostics& uses);

  [[nodiscard]] bool is_empty() const { return marks_.empty(); }
  void add(const Repeats& others) { marks_.insert(others.marks_.begin(), others.marks_.end()); }

  /// Reports what was found, less the repeats.
  void pass_on(const sim::Diagnostics& found, sim::Diagnostics& diagnostics) const;

 private:
  enum class Reason : std::uint8_t { column, inherited, only_a_base };

  struct Meaning {
    Reason reason = Reason::column;
    std::string heir;
  };

  Mark add_mark(const std::string& file, Meaning meaning);
  void mark_all(sim::Node& value, const Meaning& meaning);
  [[nodiscard]] const Meaning* meaning_of(const sim::Origin& origin) const;

  std::map<Mark, Meaning> marks_;
  /// Most values are from the file of the one before them, and share its mark.
  Mark latest_;
  std::set<std::pair<std::string, std::string>> bases_;
};

}  // namespace phalanx::content
