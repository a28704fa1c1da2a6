#include "recording_file.hpp"

#include <strings.h>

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
  return strcasecmp(file.extension().c_str(), ".phx") == 0;
}

proto::FileSource open_recording(const std::string& file) {
  auto source = proto::FileSource::open(file);
  if (source) return *std::move(source);
  const std::string& why = source.error().message;
  throw RecordingFailure(Exit::bad_input, why, {proto::FaultKind::unreadable, why});
}

RecordingFile::RecordingFile(std::string file, const sim::Registry& registry, sim::Tick start)
    : file_(std::move(file)),
      registry_(&registry),
      source_(std::make_unique<proto::FileSource>(open_recording(file_))),
      playback_(std::make_unique<proto::Playback>(*source_, registry)) {
  seek(start);
}

void RecordingFile::fail() const {
  const proto::Fault fault = playback_->fault().value_or(proto::Fault{});
  throw RecordingFailure(exit_for_fault(fault.kind), file_ + ": " + fault.message, fault);
}

void RecordingFile::look_as(std::int32_t team) {
  if (team != 0) {
    if (const auto checked = check_view(catalog(), playback_->state(), sim::Team{team}); !checked)
      throw Failure(Exit::bad_input, file_ + ": --team: " + checked.error().message);
  }
  viewpoint_ = Viewpoint(sim::Team{team});
  viewpoint_.take(*playback_);
}

void RecordingFile::seek(sim::Tick tick) {
  if (!playback_->seek(tick)) fail();
  viewpoint_.take(*playback_);
}

void RecordingFile::seek_end() {
  if (!playback_->seek_last_keyframe()) fail();
  viewpoint_.take(*playback_);
  while (step()) {
  }
}

bool RecordingFile::step() {
  if (playback_->step()) {
    viewpoint_.take(*playback_);
    return true;
  }
  const std::optional<proto::Fault>& fault = playback_->fault();
  if (fault && fault->kind != proto::FaultKind::cut) fail();
  return false;
}

std::optional<proto::Fault> RecordingFile::reopen() {
  auto opened = proto::FileSource::open(file_);
  if (!opened) return proto::Fault{proto::FaultKind::unreadable, opened.error().message};
  auto source = std::make_unique<proto::FileSource>(*std::move(opened));
  auto playback = std::make_unique<proto::Playback>(*source, *registry_);
  const proto::RecordingHeader* found = playback->header();
  if (found == nullptr) return playback->fault();

  const std::uint64_t identity = sim::hash_bytes(found->rules + found->setup + std::to_string(found->seed) +
                                                 "/" + std::to_string(found->revision));
  if (identity != identity_.value_or(identity))
    return proto::Fault{proto::FaultKind::unreadable, "another match has been recorded over this one"};
  identity_ = identity;
  playback_ = std::move(playback);
  source_ = std::move(source);
  return std::nullopt;
}

std::optional<proto::Fault> RecordingFile::try_seek(std::int32_t tick) {
  if (has_changed_size()) {
    if (auto fault = reopen()) return fault;
  }
  if (!playback_->seek({tick})) return playback_->fault();
  viewpoint_.take(*playback_);
  return std::nullopt;
}

std::optional<std::int32_t> RecordingFile::find_last_tick() {
  if (try_seek(0) || !playback_->seek_last_keyframe()) return std::nullopt;
  std::int32_t last = playback_->tick().count;
  while (playback_->step()) last = playback_->tick().count;
  return last;
}

bool RecordingFile::has_changed_size() const {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(file_, missing);
  return !source_ || (!missing && size != source_->size());
}

bool RecordingFile::is_marked_running() const {
  std::error_code unknown;
  return std::filesystem::exists(path().replace_extension(proto::first_release_marker_extension), unknown) ||
         std::filesystem::exists(path().replace_extension(proto::marker_extension), unknown);
}

bool RecordingFile::has_events() const {
  return header().has_events ||
         (header().revision == sim::revision && header().hash_scheme == sim::hash_scheme &&
          registry_->lacks(header().needs).empty());
}

void RecordingFile::require_events() const {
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

void add_commands(const RecordingFile& recording, content::Blueprint& blueprint) {
  for (const proto::RecordedCommand& recorded : recording->commands())
    blueprint.script.push_back({recording->tick(), recorded.command});
}

}  // namespace phalanx::tools
