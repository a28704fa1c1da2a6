// A result is the file ID.result.jsonl: a line that sums it up, and a line for each unit. The file
// results.index lists ids in slots of one size, so a cursor is a slot's number. A writer locks the index,
// fills the next slot, and then puts the result's file in place, which names that slot. A slot counts only
// if its result names it, so one that a crash left behind is passed over, and the next try takes another.

#include "admin/results.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "admin/descriptor.hpp"
#include "admin/json.hpp"
#include "disk/files.hpp"

namespace phalanx::server {
namespace {

/// The longest id and a line's end.
constexpr std::size_t slot_bytes = 65;
constexpr std::string_view index_name = "results.index";

struct StoredResult {
  enum class State : std::uint8_t { absent, damaged, whole };

  State state = State::absent;
  MatchResult result;
  std::uint64_t slot = 0;
};

std::filesystem::path result_file(const std::filesystem::path& folder, std::string_view id) {
  return folder / (std::string(id) + ".result.jsonl");
}

std::string result_text(const MatchResult& result, std::uint64_t slot) {
  Json summary = summary_json(result);
  summary["fingerprint"] = result.fingerprint;
  summary["slot"] = slot;
  summary["units"] = result.units.size();
  std::string text = json_line(summary);
  for (const UnitResult& unit : result.units) text += json_line(unit_json(unit));
  return text;
}

StoredResult parse_result(std::istream& file, bool with_units) {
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

sim::Result<StoredResult> load_result(const std::filesystem::path& folder, std::string_view id,
                                      bool with_units) {
  if (!is_valid_match_id(id)) return StoredResult{};
  std::ifstream file(result_file(folder, id), std::ios::binary);
  if (!file && errno == ENOENT) return StoredResult{};
  if (file) {
    StoredResult stored = parse_result(file, with_units);
    if (!file.bad()) return stored;
  }
  return error_from_errno("read the result of " + std::string(id));
}

/// With its marker back, the match is resumed from its recording and stores its result again.
sim::Error ask_for_repair(const std::filesystem::path& folder, const std::string& id, bool fsync) {
  std::error_code ignored;
  const bool is_asked = exists(folder / (id + ".phx"), ignored) && make_live_marker(folder, id, fsync);
  return {"the result of " + id + " is damaged, and " +
          (is_asked ? "is being made again from its recording" : "cannot be made again")};
}

/// A slot that a crash cut short does not count, and is written over.
sim::Result<std::uint64_t> lock_and_count_slots(const OwnedDescriptor& index, int lock) {
  const off_t bytes = index && index.lock(lock) ? ::lseek(index.get(), 0, SEEK_END) : -1;
  if (bytes < 0) return error_from_errno("open the index of results");
  return static_cast<std::uint64_t>(bytes) / slot_bytes;
}

off_t offset_of_slot(std::uint64_t slot) { return static_cast<off_t>(slot * slot_bytes); }

sim::Result<std::string> read_slot(const OwnedDescriptor& index, std::uint64_t slot) {
  std::string text(slot_bytes, ' ');
  if (::pread(index.get(), text.data(), text.size(), offset_of_slot(slot)) < 0) {
    return error_from_errno("read the index of results");
  }
  return text.substr(0, text.find_first_of(" \n"));
}

sim::Result<> write_slot(const OwnedDescriptor& index, std::uint64_t slot, std::string id, bool fsync) {
  id.resize(slot_bytes - 1, ' ');
  id += '\n';
  errno = ENOSPC;  // A short write sets none.
  if (::pwrite(index.get(), id.data(), id.size(), offset_of_slot(slot)) != std::ssize(id) ||
      (fsync && ::fdatasync(index.get()) != 0)) {
    return error_from_errno("write the index of results");
  }
  return {};
}

sim::Result<bool> is_listed(const std::filesystem::path& folder, const OwnedDescriptor& index,
                            const MatchResult& result) {
  const sim::Result<StoredResult> stored = load_result(folder, result.id, true);
  if (!stored) return stored.error();
  if (stored->state != StoredResult::State::whole) return false;
  const sim::Result<std::string> id = read_slot(index, stored->slot);
  if (!id) return id.error();
  return *id == result.id && result_text(stored->result, 0) == result_text(result, 0);
}

std::optional<std::uint64_t> slot_of_cursor(std::string_view cursor) {
  std::uint64_t slot = 0;
  std::from_chars(cursor.data(), cursor.data() + cursor.size(), slot, 16);
  return cursor.empty() || cursor == sim::hash_text(slot) ? std::optional(slot) : std::nullopt;
}

/// The ids in up to `most` slots from `first` on, and how many slots there are.
struct SlotRun {
  std::vector<std::string> ids;
  std::uint64_t all = 0;
};

/// Under the lock no writer is between its two steps, so these slots' results are in place or never will be.
sim::Result<SlotRun> read_slots(const std::filesystem::path& folder, std::uint64_t first, std::size_t most) {
  const OwnedDescriptor index(folder / index_name, O_RDONLY);
  if (!index && errno == ENOENT) return SlotRun{};
  const sim::Result<std::uint64_t> slots = lock_and_count_slots(index, LOCK_SH);
  if (!slots) return slots.error();
  SlotRun run{.all = *slots};
  for (std::uint64_t slot = first; slot < run.all && run.ids.size() < most; ++slot) {
    sim::Result<std::string> id = read_slot(index, slot);
    if (!id) return id.error();
    run.ids.push_back(*std::move(id));
  }
  return run;
}

}  // namespace

sim::Result<> Results::put(const MatchResult& result) const {
  if (!is_valid_match_id(result.id)) return sim::Error{sim::quote(result.id) + " is not a match's id"};
  const OwnedDescriptor index(replays_ / index_name, O_RDWR | O_CREAT);
  const sim::Result<std::uint64_t> slot = lock_and_count_slots(index, LOCK_EX);
  if (!slot) return slot.error();
  const sim::Result<bool> listed = is_listed(replays_, index, result);
  if (!listed) return listed.error();
  if (*listed) return {};

  sim::Result<> written = write_slot(index, *slot, result.id, fsync_);
  if (written)
    written = write_atomically(result_file(replays_, result.id), result_text(result, *slot), fsync_);
  // Tries on a full disk must not leave a slot each.
  if (!written && ::ftruncate(index.get(), offset_of_slot(*slot)) != 0) {
    return error_from_errno("write the index of results");
  }
  return written;
}

sim::Result<std::optional<MatchResult>> Results::get(std::string_view id) const {
  sim::Result<StoredResult> stored = load_result(replays_, id, true);
  if (!stored) return stored.error();
  if (stored->state == StoredResult::State::absent) return std::optional<MatchResult>();
  if (stored->state == StoredResult::State::damaged) {
    return ask_for_repair(replays_, std::string(id), fsync_);
  }
  return std::optional(std::move(stored->result));
}

sim::Result<std::optional<Results::Page>> Results::page(std::string_view cursor, std::size_t most) const {
  const std::optional<std::uint64_t> first = slot_of_cursor(cursor);
  if (!first) return std::optional<Page>();
  const sim::Result<SlotRun> run = read_slots(replays_, *first, most);
  if (!run) return run.error();
  if (*first > run->all) return std::optional<Page>();

  Page page;
  std::uint64_t slot = *first;
  for (const std::string& id : run->ids) {
    sim::Result<StoredResult> stored = load_result(replays_, id, false);
    if (!stored) return stored.error();
    if (stored->state == StoredResult::State::damaged) ask_for_repair(replays_, id, fsync_);
    if (stored->state == StoredResult::State::whole && stored->slot == slot) {
      page.results.push_back(std::move(stored->result));
    }
    ++slot;
  }
  page.cursor = sim::hash_text(slot);
  page.has_more = slot < run->all;
  return std::optional(std::move(page));
}

}  // namespace phalanx::server
