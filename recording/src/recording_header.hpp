#pragma once

#include "phalanx/proto/recording.hpp"
#include "phalanx/v1/recording.pb.h"

namespace phalanx::proto {

v1::HeaderChunk to_proto(const RecordingHeader& header);
sim::Result<RecordingHeader> from_proto(const v1::HeaderChunk& message);

}  // namespace phalanx::proto
