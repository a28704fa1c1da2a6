#pragma once

#include <memory>
#include <optional>
#include <string>

#include "phalanx/client/address.hpp"
#include "recording_file.hpp"

namespace phalanx::tools::view {

/// Serves the page and one recording over HTTP, from its own threads, for as long as it lives.
class PageServer {
 public:
  /// The recording stands on tick 0. Port 0 is any free one.
  static sim::Result<std::unique_ptr<PageServer>> open(RecordingFile recording,
                                                       const client::Address& address);

  virtual ~PageServer() = default;

  [[nodiscard]] virtual std::string url() const = 0;
  /// What has been found wrong with the recording so far.
  [[nodiscard]] virtual std::optional<proto::Fault> fault() const = 0;
};

}  // namespace phalanx::tools::view
