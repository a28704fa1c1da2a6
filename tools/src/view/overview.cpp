#include "overview.hpp"

#include "view/json.hpp"

namespace phalanx::tools::view {

void Overview::stop_at(const proto::Fault& stop) {
  const bool is_cut = stop.kind == proto::FaultKind::cut;
  status = is_cut ? "cut" : "faulty";
  if (!is_cut) fault = stop;
}

void Overview::stop_at_end(const proto::Playback& playback) {
  status = first == 0 ? "complete" : "excerpt";
  if (const auto& ending = playback.ending()) reason = ending->reason;
}

std::string Overview::json(const std::filesystem::path& recording) const {
  Json all = summary.buckets_json();
  all.update({{"status", status},
              {"first", first},
              {"last", last},
              {"reason", reason},
              {"fault", fault_json(fault)},
              {"desyncs", read_desync_reports(recording)}});
  return json_text(all);
}

}  // namespace phalanx::tools::view
