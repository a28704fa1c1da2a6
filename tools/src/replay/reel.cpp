#include "replay/reel.hpp"

#include <utility>

namespace phalanx::tools {
namespace {

sim::Node recorded_document(const std::string& bytes) {
  sim::Result<sim::Node> document = sim::decode(bytes);
  if (document && document->kind == sim::Node::Kind::table) return *std::move(document);
  const proto::Fault fault{proto::FaultKind::damaged, "the header is damaged: it has no rules or no set-up"};
  throw RecordingFailure(Exit::check_failed, fault.message, fault);
}

sim::Node seed_node(std::uint64_t seed) { return sim::Node::make_integer(static_cast<std::int64_t>(seed)); }

}  // namespace

Exit exit_for_fault(proto::FaultKind kind) {
  using enum proto::FaultKind;
  switch (kind) {
    case damaged:
    case wrong_hash:
    case wrong_report: return Exit::check_failed;
    case not_a_recording:
    case cut:
    case no_such_tick: return Exit::bad_input;
    case unreadable:
    case other_format:
    case other_revision:
    case missing_components: break;
  }
  return Exit::cannot_here;
}

bool names_recording(const std::filesystem::path& file) {
  return CLI::detail::to_lower(file.extension().string()) == ".phx";
}

proto::FileSource open_recording(const std::string& file) {
  auto source = proto::FileSource::open(file);
  if (source) return *std::move(source);
  const std::string& why = source.error().message;
  throw RecordingFailure(Exit::bad_input, why, {proto::FaultKind::unreadable, why});
}

Reel::Reel(std::string file, const sim::Registry& registry, sim::Tick start)
    : file_(std::move(file)),
      registry_(&registry),
      source_(open_recording(file_)),
      playback_(source_, registry) {
  seek(start);
}

void Reel::fail() const {
  const proto::Fault fault = playback_.fault().value_or(proto::Fault{});
  throw RecordingFailure(exit_for_fault(fault.kind), file_ + ": " + fault.message, fault);
}

void Reel::seek(sim::Tick tick) {
  if (!playback_.seek(tick)) fail();
}

void Reel::seek_end() {
  if (!playback_.seek_last_keyframe()) fail();
  while (step()) {
  }
}

bool Reel::step() {
  if (playback_.step()) return true;
  const std::optional<proto::Fault>& fault = playback_.fault();
  if (fault && fault->kind != proto::FaultKind::cut) fail();
  return false;
}

bool Reel::has_events() const {
  return header().has_events ||
         (header().revision == sim::revision && registry_->lacks(header().needs).empty());
}

void Reel::require_events() const {
  if (has_events()) return;
  throw Failure(Exit::cannot_here,
                file_ + ": it was recorded without events, and this build cannot run it again");
}

content::Blueprint blueprint_of(const proto::RecordingHeader& header) {
  content::Blueprint blueprint{header.name, recorded_document(header.rules), recorded_document(header.setup),
                               header.catalog};
  blueprint.setup.set("seed", seed_node(header.seed));
  blueprint.setup.set("ticks", sim::Node::make_integer(header.last_tick.count));
  std::erase_if(blueprint.setup.children, [](const sim::Node& member) { return member.key == "team_seeds"; });
  if (header.team_seeds.empty()) return blueprint;
  sim::Node& seeds = blueprint.setup.set("team_seeds", sim::Node::make_list());
  for (const std::uint64_t seed : header.team_seeds) seeds.children.push_back(seed_node(seed));
  return blueprint;
}

void add_commands(const Reel& reel, content::Blueprint& blueprint) {
  for (const proto::RecordedCommand& recorded : reel->commands())
    blueprint.script.push_back({reel->tick(), recorded.command});
}

}  // namespace phalanx::tools
