#include "match/tick_source.hpp"
#include "phalanx/proto/recovery.hpp"
#include "phalanx/sim/upgrade.hpp"

namespace phalanx::server {
namespace {

class RunningBattle final : public TickSource {
 public:
  RunningBattle(sim::Battle battle, std::uint32_t revision) : battle_(std::move(battle)) {
    if (revision == sim::revision) return;
    sim::State older = sim::schema_at_revision(battle_.rules(), revision);
    if (older.has_schema_of(battle_.state())) return;
    older.copy_by_name(battle_.state());
    hash_ = sim::hash(older_.emplace(std::move(older)));
  }

  [[nodiscard]] const sim::Rules& rules() const override { return battle_.rules(); }
  [[nodiscard]] const sim::State& shown() const override { return older_ ? *older_ : battle_.state(); }
  [[nodiscard]] const sim::State& whole() const override { return battle_.state(); }
  [[nodiscard]] std::uint64_t hash() const override { return hash_; }
  [[nodiscard]] sim::Outcome outcome() const override { return battle_.outcome(); }
  [[nodiscard]] const sim::Battle* shared_battle() const override { return older_ ? nullptr : &battle_; }
  [[nodiscard]] sim::Battle* battle() override { return &battle_; }
  void use_executor(const sim::Executor& executor) override { battle_.use_executor(executor); }

  void record_tick_zero(const MatchSpec& spec, Journal& journal) const override {
    proto::RecordingHeader header =
        proto::describe_battle(spec.id, battle_, spec.scenario.setup_document, spec.scenario.setup);
    if (older_) {
      header.revision = spec.revision;
      header.schema = older_->emptied();
    }
    journal.begin(std::move(header), battle_);
  }

  TickContent step(const TickInput& input, proto::DeltaEncoder& deltas) override {
    const sim::TickReport& report = battle_.step(input.commands);
    if (older_) older_->copy_by_name(battle_.state());
    hash_ = older_ ? sim::hash(*older_, battle_.executor().kernels()) : battle_.hash();
    return {&input, &report, older_ ? deltas.advance(*older_, battle_.executor()) : deltas.advance(battle_)};
  }

  void record(const TickContent& content, Journal& journal) const override {
    journal.record(battle_, content.input->commands, *content.report,
                   {content.input->origins, content.delta, hash_});
  }

 private:
  sim::Battle battle_;
  std::uint64_t hash_ = battle_.hash();
  /// A mirror client keeps the tables of its first welcome, so an upgraded match goes on showing those.
  std::optional<sim::State> older_;
};

}  // namespace

std::unique_ptr<TickSource> run_battle(const MatchSpec& spec, proto::Recovery* recovery) {
  if (recovery != nullptr && recovery->battle && recovery->header)
    return std::make_unique<RunningBattle>(*std::move(recovery->battle), recovery->header->revision);
  auto fresh =
      std::make_unique<RunningBattle>(sim::Battle(spec.scenario.rules, spec.scenario.setup), spec.revision);
  if (fresh->shared_battle() != nullptr) return fresh;
  // The recording can then be proved from what it shows of tick 0, like that of any upgraded match.
  return std::make_unique<RunningBattle>(
      value_or_throw(sim::upgrade(spec.scenario.rules, fresh->shown(), spec.revision)), spec.revision);
}

}  // namespace phalanx::server
