#include "overview.hpp"

#include "desyncs.hpp"

namespace phalanx::tools::view {

void Overview::stop_at(const std::optional<proto::Fault>& ending) {
  if (!ending) {
    status = first == 0 ? "complete" : "excerpt";
  } else if (ending->kind == proto::FaultKind::cut) {
    status = "cut";
  } else {
    status = "faulty";
    fault = ending;
  }
}

std::string Overview::json(const std::filesystem::path& recording) const {
  Json all = survey.buckets_json();
  all.update({{"status", status},
              {"first", first},
              {"last", last},
              {"fault", fault_json(fault)},
              {"desyncs", read_desync_reports(recording)}});
  return json_text(all);
}

}  // namespace phalanx::tools::view
