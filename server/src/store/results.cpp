// A result is the file ID.result.jsonl: a line that sums it up, and a line for each unit. The file
// results.index lists ids in slots of one size, so a cursor is a slot's number. A writer locks the index,
// fills the next slot, and then puts the result's file in place, which names that slot. A slot counts only
// if its result names it, so one that a crash left behind is passed over, and the next try takes another.

#include "store/results.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "phalanx/server/spec.hpp"
#include "store/layout.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

/// A slot holds the longest id and a newline.
constexpr std::size_t slot_bytes = 65;
/// This much of a result nearly always holds its summary, so a page need not read the units.
constexpr std::uint64_t summary_bytes = 4096;

struct StoredResult {
  enum class State : std::uint8_t { absent, damaged, whole };

  State state = State::absent;
  MatchResult result;
  std::uint64_t slot = 0;
};

std::string result_text(const MatchResult& result, std::uint64_t slot) {
  Json summary = summary_json(result);
  summary["fingerprint"] = result.fingerprint;
  summary["slot"] = slot;
  summary["units"] = result.units.size();
  std::string text = json_line(summary);
  for (const UnitResult& unit : result.units) text += json_line(unit_json(unit));
  return text;
}

StoredResult parse_result(const std::string& text, bool with_units) {
  std::istringstream file(text);
  const auto next_line = [&] {
    std::string line;
    std::getline(file, line);
    return Json::parse(line);
  };
  try {
    const Json summary = next_line();
    StoredResult stored{StoredResult::State::whole, summary_from_json(summary),
                        summary.at("slot").get<std::uint64_t>()};
    stored.result.fingerprint = summary.at("fingerprint").get<std::uint64_t>();
    const std::size_t units = with_units ? summary.at("units").get<std::size_t>() : 0;
    while (stored.result.units.size() < units) stored.result.units.push_back(unit_from_json(next_line()));
    return stored;
  } catch (const std::exception&) {
    return {.state = StoredResult::State::damaged};
  }
}

DiskError read_failure(const sim::Error& error) { return {error, make_error_code(std::errc::io_error)}; }

DiskResult<StoredResult> load_result(FileSystem& files, const std::filesystem::path& folder,
                                     std::string_view id, bool with_units) {
  if (!is_valid_match_id(id)) return StoredResult{};
  const auto opened = files.open(layout::file(folder, id, layout::result), OpenMode::read);
  if (opened.error().is_missing()) return StoredResult{};
  if (!opened) return opened.error();
  File& file = **opened;
  sim::Result<std::string> text =
      file.read(0, with_units ? file.size() : std::min(file.size(), summary_bytes));
  if (text && text->find('\n') == std::string::npos) text = file.read(0, file.size());
  if (!text) return read_failure(text.error());
  return parse_result(*text, with_units);
}

/// A slot that a crash cut short does not count, and is written over.
std::uint64_t count_slots(const File& index) { return index.size() / slot_bytes; }

/// Returns the ids in up to `most` slots from `first` on.
DiskResult<std::vector<std::string>> read_slots(File& index, std::uint64_t first, std::size_t most) {
  std::vector<std::string> ids;
  for (std::uint64_t slot = first; slot < count_slots(index) && ids.size() < most; ++slot) {
    const sim::Result<std::string> text = index.read(slot * slot_bytes, slot_bytes);
    if (!text) return read_failure(text.error());
    ids.push_back(text->substr(0, text->find_first_of(" \n")));
  }
  return ids;
}

std::optional<std::uint64_t> slot_of_cursor(std::string_view cursor) {
  std::uint64_t slot = 0;
  std::from_chars(cursor.data(), cursor.data() + cursor.size(), slot, 16);
  return cursor.empty() || cursor == sim::hash_text(slot) ? std::optional(slot) : std::nullopt;
}

}  // namespace

DiskResult<> Results::put(const MatchResult& result) const {
  if (!is_valid_match_id(result.id)) {
    return DiskError{{sim::quote(result.id) + " is not a match's id"},
                     make_error_code(std::errc::invalid_argument)};
  }
  const auto opened = files_->open(folder_ / layout::results_index, OpenMode::write_locked);
  if (!opened) return opened.error();
  File& index = **opened;
  const auto stored = load_result(*files_, folder_, result.id, true);
  if (!stored) return stored.error();
  if (stored->state == StoredResult::State::whole) {
    const auto listed = read_slots(index, stored->slot, 1);
    if (!listed) return listed.error();
    if (*listed == std::vector{result.id} && result_text(stored->result, 0) == result_text(result, 0))
      return {};
  }

  const std::uint64_t slot = count_slots(index);
  DiskResult<> written =
      index.write(slot * slot_bytes, result.id + std::string(slot_bytes - 1 - result.id.size(), ' ') + '\n');
  if (written)
    written = files_->replace(layout::file(folder_, result.id, layout::result), result_text(result, slot));
  // Tries on a full disk must not leave a slot each.
  if (const auto cut = written ? written : index.truncate(slot * slot_bytes); !cut) return cut.error();
  return written;
}

// With its marker back, the match is resumed from its recording and stores its result again.
DiskError Results::ask_for_repair(std::string_view id) const {
  const bool is_asked = files_->may_exist(layout::file(folder_, id, layout::recording)) &&
                        files_->touch(layout::file(folder_, id, layout::marker));
  return {{"the result of " + std::string(id) + " is damaged, and " +
           (is_asked ? "is being made again from its recording" : "cannot be made again")},
          make_error_code(std::errc::bad_message)};
}

DiskResult<std::optional<MatchResult>> Results::get(std::string_view id) const {
  auto stored = load_result(*files_, folder_, id, true);
  if (!stored) return stored.error();
  if (stored->state == StoredResult::State::absent) return std::optional<MatchResult>();
  if (stored->state == StoredResult::State::damaged) return ask_for_repair(id);
  return std::optional(std::move(stored->result));
}

DiskResult<std::optional<Results::Page>> Results::page(std::string_view cursor, std::size_t most) const {
  const std::optional<std::uint64_t> first = slot_of_cursor(cursor);
  if (!first) return std::optional<Page>();
  // Under the lock no writer is between its two steps, so these slots' results are in place or never will be.
  auto index = files_->open(folder_ / layout::results_index, OpenMode::read_locked);
  if (!index && !index.error().is_missing()) return index.error();
  const std::uint64_t slots = index ? count_slots(**index) : 0;
  const auto ids = index ? read_slots(**index, *first, most) : std::vector<std::string>();
  if (index) index->reset();
  if (!ids) return ids.error();
  if (*first > slots) return std::optional<Page>();

  Page page;
  std::uint64_t slot = *first;
  for (const std::string& id : *ids) {
    auto stored = load_result(*files_, folder_, id, false);
    if (!stored) return stored.error();
    if (stored->state == StoredResult::State::damaged) std::ignore = ask_for_repair(id);
    if (stored->state == StoredResult::State::whole && stored->slot == slot) {
      page.results.push_back(std::move(stored->result));
    }
    ++slot;
  }
  page.cursor = sim::hash_text(slot);
  page.has_more = slot < slots;
  return std::optional(std::move(page));
}

}  // namespace phalanx::server
