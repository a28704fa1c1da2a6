#include "store/markers.hpp"

#include <algorithm>
#include <random>

#include "store/layout.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

constexpr std::uint64_t most_marker_bytes = 4096;

std::string random_process_name() {
  std::random_device device;
  return sim::hash_text(std::uniform_int_distribution<std::uint64_t>()(device));
}

std::string marker_field(const Json& marker, const char* key) {
  return marker.contains(key) && marker.at(key).is_string() ? marker.at(key).get<std::string>() : "";
}

}  // namespace

// In this order, a marker is not missed while it changes its kind.
bool has_marker(FileSystem& files, const std::filesystem::path& folder, std::string_view id) {
  return files.may_exist(layout::file(folder, id, layout::first_release_marker)) ||
         files.may_exist(layout::file(folder, id, layout::marker));
}

std::set<std::string> ids_with_markers(const std::vector<std::string>& names) {
  std::set<std::string> ids = layout::ids_with(layout::marker, names);
  ids.merge(layout::ids_with(layout::first_release_marker, names));
  return ids;
}

Markers::Markers(FileSystem& files, std::filesystem::path folder)
    : files_(&files), folder_(std::move(folder)), process_(random_process_name()) {}

void Markers::advertise(ServerAddresses addresses) {
  const std::scoped_lock lock(mutex_);
  addresses_ = std::move(addresses);
}

ServerAddresses Markers::own_addresses() const {
  const std::scoped_lock lock(mutex_);
  return addresses_;
}

DiskResult<> Markers::touch(const std::string& id) const {
  return files_->touch(layout::file(folder_, id, layout::marker));
}

DiskResult<> Markers::make_safe(const std::string& id) const {
  if (is_signed(id)) return {};
  const DiskResult<> made = touch(id);
  return made ? files_->sync_folder(folder_) : made;
}

// The line needs no sync, since the next takeover writes it again. It is written over the last owner's, so
// that the marker is never empty again and a full disk still has room for it.
DiskResult<> Markers::sign(const std::string& id) const {
  const auto marker = files_->open(layout::file(folder_, id, layout::marker), OpenMode::write_locked);
  if (!marker) return marker.error();
  const ServerAddresses own = own_addresses();
  std::string line = json_line({{"process", process_},
                                {"address", own.game},
                                {"admin_address", own.admin},
                                {"websocket_address", own.websocket}});
  line.resize(std::max<std::size_t>(line.size(), std::min((*marker)->size(), most_marker_bytes)), ' ');
  if (auto written = (*marker)->write(0, line); !written) return written;

  const std::filesystem::path old = layout::file(folder_, id, layout::first_release_marker);
  if (!files_->may_exist(old)) return {};
  const DiskResult<> removed = files_->remove(old);
  return removed ? files_->sync_folder(folder_) : removed;
}

DiskResult<> Markers::remove(const std::string& id) const {
  const DiskResult<> removed = files_->remove(layout::file(folder_, id, layout::first_release_marker));
  return removed ? files_->remove(layout::file(folder_, id, layout::marker)) : removed;
}

bool Markers::is_signed(const std::string& id) const {
  const auto marker = files_->open(layout::file(folder_, id, layout::marker), OpenMode::read);
  return marker ? (*marker)->size() > 0 : !marker.error().is_missing();
}

std::optional<ServerAddresses> Markers::other_signer(const std::string& id) const {
  const auto file = files_->open(layout::file(folder_, id, layout::marker), OpenMode::read);
  if (!file) return std::nullopt;
  const auto text = read_range(**file, 0, std::min((*file)->size(), most_marker_bytes));
  const Json marker = Json::parse(text ? *text : "", nullptr, /*allow_exceptions=*/false);
  const std::string process = marker_field(marker, "process");
  if (process.empty() || process == process_) return std::nullopt;
  ServerAddresses other{marker_field(marker, "address"), marker_field(marker, "admin_address"),
                        marker_field(marker, "websocket_address")};
  const ServerAddresses own = own_addresses();
  if (other.game == own.game) other.game.clear();
  if (other.admin == own.admin) other.admin.clear();
  if (other.websocket == own.websocket) other.websocket.clear();
  return other;
}

}  // namespace phalanx::server
