#include "phalanx/proto/seat_messages.hpp"

#include "chunk.hpp"
#include "fault_exception.hpp"
#include "phalanx/v1/match.pb.h"

namespace phalanx::proto {

std::vector<SeatMessage> read_seat_messages(Source& source) {
  std::vector<SeatMessage> messages;
  try {
    check_preamble(source);
    for (std::uint64_t offset = preamble_bytes; offset < source.size();) {
      const Chunk chunk = read_chunk(source, offset);
      offset = chunk.end();
      v1::MatchNote note;
      if (chunk.kind == ChunkKind::note && !note.ParseFromString(read_body(source, chunk))) note.Clear();
      // Only a server's recording begins with its spec. Another program's notes may mean anything.
      if (chunk.offset == preamble_bytes && !note.has_spec()) break;
      if (!note.has_said()) continue;
      const v1::Said& said = note.said();
      messages.push_back({sim::SeatId{said.seat()}, {said.tick()}, said.payload(), said.to_all()});
    }
  } catch (const FaultException&) {
    return messages;
  }
  return messages;
}

}  // namespace phalanx::proto
