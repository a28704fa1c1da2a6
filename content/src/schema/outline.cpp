#include "schema/outline.hpp"

#include <algorithm>

namespace phalanx::content::schema {
namespace {

void widen(std::optional<Range>& range, const std::optional<Range>& other) {
  if (!other) return;
  if (!range) {
    range = other;
  } else if (range->least == range->most || other->least == other->most) {
    range = Range{range->is_whole && other->is_whole};
  } else {
    range = Range{range->is_whole && other->is_whole, std::min(range->least, other->least),
                  std::max(range->most, other->most)};
  }
}

void widen(std::vector<ValueOutline>& inner, const std::vector<ValueOutline>& other) {
  if (other.empty()) return;
  if (inner.empty()) {
    inner = other;
  } else {
    inner.front().add(other.front());
  }
}

}  // namespace

bool ValueOutline::is_unknown() const {
  return !flag && !number && !text && !pair && tables.empty() && entry.empty() && member.empty();
}

void ValueOutline::add(const ValueOutline& other) {
  flag = flag || other.flag;
  widen(number, other.number);
  widen(pair, other.pair);
  widen(entry, other.entry);
  widen(member, other.member);
  tables.insert(other.tables.begin(), other.tables.end());
  if (!other.text) return;
  TextForm wider = text.value_or(TextForm{});
  wider.is_open = wider.is_open || other.text->is_open;
  wider.words.insert(other.text->words.begin(), other.text->words.end());
  wider.kinds.insert(other.text->kinds.begin(), other.text->kinds.end());
  text = std::move(wider);
}

}  // namespace phalanx::content::schema
