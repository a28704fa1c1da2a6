#include "phalanx/proto/match_meta.hpp"

#include "chunk.hpp"
#include "fault_exception.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/v1/match.pb.h"

namespace phalanx::proto {

MatchMeta read_match_meta(Source& source) try {
  check_preamble(source);
  const Chunk first = read_chunk(source, preamble_bytes);
  v1::MatchNote note;
  if (first.kind != ChunkKind::note || !note.ParseFromString(read_body(source, first))) return {};
  MatchMeta meta{read_meta_table(note.spec().meta())};
  for (const v1::SeatMeta& seat : note.spec().seat_meta())
    meta.seats[sim::SeatId{seat.seat()}] = read_meta_table(seat.meta());
  return meta;
} catch (const FaultException&) {
  return {};
}

}  // namespace phalanx::proto
