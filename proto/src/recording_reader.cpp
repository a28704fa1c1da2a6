#include "recording_reader.hpp"

#include <algorithm>
#include <span>

#include "phalanx/proto/convert.hpp"
#include "recording_header.hpp"
#include "stop.hpp"

namespace phalanx::proto {
namespace {

void require(bool holds, const Chunk& chunk, const char* otherwise) {
  if (!holds) throw Stop(FaultKind::damaged, chunk.name() + " is damaged: " + otherwise);
}

void parse_body(Source& source, const Chunk& chunk, google::protobuf::MessageLite& message) {
  require(message.ParseFromString(read_body(source, chunk)), chunk, "its body is malformed");
}

/// The rest are checked and skipped, promises among them.
bool is_played_kind(ChunkKind kind) { return kind >= ChunkKind::header && kind <= ChunkKind::trailer; }

std::vector<KeyframePlace> read_index(Source& source, const Chunk& chunk) {
  require(chunk.kind == ChunkKind::index, chunk, "the index should be here");
  v1::IndexChunk index;
  parse_body(source, chunk, index);
  require(index.ticks_size() == index.offsets_size() && !index.ticks().empty() && index.ticks(0) == 0 &&
              std::is_sorted(index.ticks().begin(), index.ticks().end()),
          chunk, "the index is malformed");
  std::vector<KeyframePlace> places;
  places.reserve(index.ticks_size());
  for (int i = 0; i < index.ticks_size(); ++i) {
    require(index.offsets(i) < chunk.offset, chunk, "the index points past itself");
    places.push_back({{index.ticks(i)}, index.offsets(i)});
  }
  return places;
}

std::uint64_t read_trailer(Source& source, const Chunk& chunk) {
  const std::string body = read_body(source, chunk);
  require(body.size() == trailer_body_bytes && read_little_endian(body) < chunk.offset, chunk,
          "the trailer is malformed");
  return read_little_endian(body);
}

/// Nothing if no sound chunk begins there. Why not is found out by reading up to it.
std::optional<Chunk> chunk_if_any(Source& source, std::uint64_t offset) {
  try {
    return read_chunk(source, offset);
  } catch (const Stop&) {
    return std::nullopt;
  }
}

/// Empty unless the file ends in a sound trailer and index. A seek can do without them.
std::vector<KeyframePlace> index_if_any(Source& source) {
  try {
    const Chunk last = read_chunk(source, source.size() - chunk_header_bytes - trailer_body_bytes);
    if (last.kind != ChunkKind::trailer) return {};
    return read_index(source, read_chunk(source, read_trailer(source, last)));
  } catch (const Stop&) {
    return {};
  }
}

}  // namespace

RecordingReader::RecordingReader(Source& source) : source_(&source) {
  check_preamble(source);
  const Chunk chunk = read_chunk(source, preamble_bytes);
  require(chunk.kind == ChunkKind::header, chunk, "the header should be here");
  v1::HeaderChunk message;
  parse_body(source, chunk, message);
  header_ = or_damaged(from_proto(message), "the header");
  offset_ = chunk.end();
  walked_offset_ = offset_;
}

RecordingReader::Found RecordingReader::next() {
  while (ticks_given_ == ticks_.ticks_size()) {
    if (stage_ == Stage::end) return Found::end;
    const Chunk chunk = read_chunk(*source_, offset_);
    take_chunk(chunk);
    offset_ = chunk.end();
    if (chunk.kind == ChunkKind::keyframe) return Found::keyframe;
  }
  ++ticks_given_;
  tick_ = tick_ + 1;
  return Found::tick;
}

void RecordingReader::check_order(const Chunk& chunk) const {
  const auto in_place = [&] {
    switch (chunk.kind) {
      case ChunkKind::keyframe: return stage_ == Stage::keyframe || stage_ == Stage::playing;
      case ChunkKind::ticks:
      case ChunkKind::index: return stage_ == Stage::playing;
      case ChunkKind::ending: return stage_ == Stage::ending;
      case ChunkKind::trailer: return stage_ == Stage::trailer;
      default: return false;
    }
  };
  const sim::Tick due = chunk.kind == ChunkKind::ticks ? tick_ + 1 : tick_;
  require(in_place() && chunk.first_tick == due, chunk, "it is out of order");
}

void RecordingReader::take_chunk(const Chunk& chunk) {
  if (!is_played_kind(chunk.kind)) {
    read_body(*source_, chunk);
    if (chunk.optional) return;
    throw Stop(FaultKind::other_format, chunk.name() + " is of a kind that this build does not know");
  }
  check_order(chunk);
  if (chunk.kind == ChunkKind::keyframe) {
    parse_body(*source_, chunk, keyframe_);
    passed_.push_back({tick_, chunk.offset});
    stage_ = Stage::playing;
  } else if (chunk.kind == ChunkKind::ticks) {
    ticks_given_ = 0;
    parse_body(*source_, chunk, ticks_);
    require(ticks_.ticks_size() == chunk.last_tick - tick_, chunk,
            "it does not hold the ticks that it names");
  } else if (chunk.kind == ChunkKind::index) {
    take_index(chunk);
  } else if (chunk.kind == ChunkKind::ending) {
    v1::EndingChunk ending;
    parse_body(*source_, chunk, ending);
    ending_ = RecordedEnding{or_damaged(from_proto(ending.outcome()), chunk.name()), ending.reason()};
    stage_ = Stage::trailer;
  } else {
    take_trailer(chunk);
  }
}

void RecordingReader::take_index(const Chunk& chunk) {
  const std::vector<KeyframePlace> places = read_index(*source_, chunk);
  const auto from = std::ranges::lower_bound(places, passed_.front().tick, {}, &KeyframePlace::tick);
  require(std::ranges::equal(std::span(from, places.end()), passed_), chunk,
          "the index does not list the keyframes");
  index_offset_ = chunk.offset;
  stage_ = Stage::ending;
}

void RecordingReader::take_trailer(const Chunk& chunk) {
  require(read_trailer(*source_, chunk) == index_offset_, chunk, "it does not point at the index");
  require(chunk.end() == source_->size(), chunk, "bytes follow the end of the recording");
  stage_ = Stage::end;
}

KeyframePlace RecordingReader::find_keyframe(sim::Tick tick) {
  if (known_.empty()) {
    known_ = index_if_any(*source_);
    if (!known_.empty()) walked_offset_ = source_->size();
  }
  walk_headers(tick);
  const auto after = std::ranges::upper_bound(known_, tick, {}, &KeyframePlace::tick);
  // With none, reading on from where it should be tells why.
  return after == known_.begin() ? KeyframePlace{{0}, read_chunk(*source_, preamble_bytes).end()}
                                 : *(after - 1);
}

void RecordingReader::walk_headers(sim::Tick tick) {
  while (walked_offset_ < source_->size()) {
    const auto chunk = chunk_if_any(*source_, walked_offset_);
    if (!chunk || (chunk->kind == ChunkKind::ticks && chunk->first_tick > tick)) return;
    if (chunk->kind == ChunkKind::keyframe && (known_.empty() || known_.back().tick < chunk->first_tick))
      known_.push_back({chunk->first_tick, chunk->offset});
    walked_offset_ = chunk->end();
  }
}

void RecordingReader::jump(KeyframePlace place) {
  offset_ = place.offset;
  tick_ = place.tick;
  stage_ = Stage::keyframe;
  ticks_.Clear();
  ticks_given_ = 0;
  passed_.clear();
}

}  // namespace phalanx::proto
