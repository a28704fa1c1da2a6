#include "server/secret_matches.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "server/match_support.hpp"
#include "system/chance.hpp"

namespace phalanx::testing {
namespace {

constexpr int secret_match_ticks = 60;

/// The part of a match that team 1 may know.
struct OpenPlan {
  bool has_map = false;
  bool on_cells = false;
  bool has_turns = false;
  bool deploys = false;
  /// If team 1 rolls, then it feels the salt, which must be the same in both matches.
  bool rolls = false;
  /// The battle and each team's view forget all that they may.
  bool forgets = false;
  int archers = 0;
  int shelled_on = 0;
};

/// Writes a scenario. Team 1 keeps to the west of x = 20, and all that is secret to the east of x = 30.
class SecretScenario {
 public:
  SecretScenario(const OpenPlan& plan, Chance& open, Chance& secret) : plan_(plan), secret_(&secret) {
    const int own_place = secret.between(0, 3);
    for (int place = 0; place < 4; ++place) {
      if (place == own_place) add_own(open);
      if (place == 0) add_third_team();
      // A seen enemy's timing goes by its place in its team, so the unseen come after it.
      if (place == 1) add_seen();
      if (place == 2) add_unseen();
    }
    add_script();
    seeds_ =
        fmt::format("[{}, {}, {}]", open.between(1, 999), secret.between(1, 999), secret.between(1, 999));
  }

  [[nodiscard]] content::Scenario load() const {
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("phalanx-secrecy-{}", getpid());
    std::filesystem::create_directories(folder);
    std::filesystem::copy(PHALANX_SOURCE_DIR "/tests/server/scenarios/secrecy-rules.toml",
                          folder / "rules.toml", std::filesystem::copy_options::overwrite_existing);
    std::ofstream(folder / "secrecy.toml") << text();
    content::Scenario scenario = scenario_at(folder / "secrecy.toml");
    std::filesystem::remove_all(folder);
    return scenario;
  }

 private:
  int spawn(std::string_view type, int team, int x, int y, std::string_view more = "") {
    spawns_ += fmt::format("{{ unit = '{}', team = {}, at = [{}, {}]{} }},\n", type, team, x, y, more);
    return ++units_;
  }

  void command(int tick, int unit, std::string_view what) {
    commands_ += fmt::format("{{ tick = {}, unit = {}, {} }},\n", tick, unit, what);
  }

  void add_own(Chance& open) {
    first_own_ = spawn("archer", 1, 8, 8, ", seat = 1");
    for (int i = 1; i < plan_.archers; ++i)
      spawn("archer", 1, open.between(3, 7), 2 * i,
            plan_.on_cells ? ", seat = 1" : ", seat = 1, jitter = 0.3");
    spawn(plan_.rolls ? "lucky" : "archer", 1, 3, 13, ", seat = 1");
    spawn("archer", 1, 5, 14, ", seat = 2");
    spawn("seer", 1, 1, 1, ", seat = 1");
  }

  void add_seen() {
    sentry_ = spawn("sentry", 2, 14, 7);
    runner_ = spawn("runner", 2, 14, 11);
  }

  void add_third_team() {
    for (int i = secret_->between(1, 2); i > 0; --i) spawn("lurker", 3, secret_->between(41, 44), 3 * i);
  }

  void add_unseen() {
    for (int i = secret_->between(2, 6); i > 0; --i) spawn("lurker", 2, secret_->between(35, 39), 2 * i);
    gun_ = spawn(secret_->one_in(2) ? "mortar" : "catapult", 2, secret_->between(35, 44), 14);
  }

  void add_script() {
    const auto some_tick = [&] { return secret_->between(2, secret_match_ticks); };
    command(1, runner_, "move = [32, 11]");
    command(1, runner_, "stop = true, queue = true");
    command(plan_.shelled_on, gun_, fmt::format("apply = 'burn', target = {}", first_own_));
    if (!plan_.has_turns && secret_->one_in(2)) command(secret_->between(20, 40), runner_, "apply = 'doom'");
    for (int i = secret_->between(0, 3); i > 0; --i) command(some_tick(), sentry_, "apply = 'plot'");
    if (!plan_.has_turns) {
      command(some_tick(), sentry_, "drop = 'potion'");
      command(some_tick(), sentry_, "stop = true");
      command(some_tick(), sentry_, fmt::format("attack = {}", first_own_ + secret_->between(0, 2)));
    }
    for (int i = secret_->between(0, 2); i > 0; --i) command(some_tick(), gun_, "apply = 'brood'");
    for (int i = plan_.forgets ? secret_->between(0, 3) : 0; i > 0; --i)
      command(some_tick(), gun_, "apply = 'swarm'");
    if (plan_.has_map) command(some_tick(), gun_, "apply = 'wall'");
    spawn("lurker", 2, 44, 12, fmt::format(", after = '{} ticks'", some_tick()));
  }

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format(
        "include = ['rules.toml']\nticks = {}\nteam_seeds = {}\nspawn = [\n{}]\ncommand = [\n{}]\n"
        "seat = [{{ team = 1 }}, {{ team = 1, player = 'computer' }}, {{ team = 2 }}, {{ team = 3 }}]\n"
        "[rules]\nfog = true\n{}\n",
        secret_match_ticks, seeds_, spawns_, commands_,
        plan_.has_turns ? "turns = true\nturn_time = '8 ticks'" : "");
    if (plan_.forgets) text += "max_remembered = 0\n";
    if (plan_.deploys) {
      text +=
          "[deployment]\ntime = '1s'\n"
          "zones = [{ team = 1, from = [2, 1], to = [8, 14] }, { team = 2, from = [35, 1], to = [39, 14] "
          "}]\n";
    }
    if (!plan_.has_map) return text;
    text +=
        "[effect.wall]\nduration = 'instant'\n"
        "components = [{ kind = 'trigger', on = 'apply', do = [{ terrain = 'wall', at = [46, 1] }] }]\n"
        "[map]\n";
    text += plan_.on_cells ? "movement = 'cells'\nrows = [\n" : "rows = [\n";
    for (int row = 0; row < 16; ++row) {
      std::string cells(48, '.');
      if (row == 3 || row == 4) cells[10] = '#';
      text += fmt::format("'{}',\n", cells);
    }
    return text + "]\n";
  }

  OpenPlan plan_;
  Chance* secret_;
  std::string spawns_;
  std::string commands_;
  std::string seeds_;
  int units_ = 0;
  int first_own_ = 0;
  int sentry_ = 0;
  int runner_ = 0;
  int gun_ = 0;
};

/// Plays both sides of one match, and keeps what team 1 is sent.
class SecretPlay {
 public:
  SecretPlay(const OpenPlan& plan, Chance& open, Chance& secret)
      : plan_(plan),
        open_(&open),
        secret_(&secret),
        network_({.id = "secrecy",
                  .scenario = SecretScenario(plan, open, secret).load(),
                  .policy = {.wait_for_clients = 3},
                  .chance_key = std::to_string(plan.rolls ? open.bits() : secret.bits())},
                 {.command_burst = 1024, .idle_time = 24h}) {}

  SecretMatch run() {
    connect_all();
    if (plan_.deploys) deploy();
    const int restart_on = open_->between(5, 90);
    for (int step = 1; !network_.result; ++step) {
      play_enemy();
      probe(step);
      ask_for_options(step);
      if (open_->one_in(15)) connect_player();
      if (step == restart_on && network_.match().view().tick.count < 25) {
        network_.restart();
        connect_all();
      }
      network_.tick();
    }
    network_.say(*player_, snapshot_request(secret_match_ticks / 2));
    connect_player();
    network_.pass(2min);
    connect_player();
    SecretMatch match{.recording = network_.disk.bytes};
    for (const FakeClient* connection : connections_) match.stream += connection->stream;
    return match;
  }

 private:
  void connect_player() {
    player_ = &network_.connect(hello_as(1, [](v1::Hello& hello) {
      hello.set_events(true);
      hello.set_client_id(1);
    }));
    connections_.push_back(player_);
  }

  void connect_all() {
    connect_player();
    connections_.push_back(&network_.connect(hello_as(0, [](v1::Hello& hello) {
      hello.mutable_spectator()->set_view(1);
      hello.set_token("coach");
      hello.set_events(true);
      hello.set_every_ticks(3);
    })));
    enemy_ = &network_.connect(hello_as(2));
  }

  static sim::Point somewhere(Chance& chance, int least_x, int most_x) {
    return {{chance.between(least_x * 1000, most_x * 1000)}, {chance.between(1000, 14'000)}};
  }

  void place(FakeClient& client, int unit, sim::Point at) {
    v1::ClientMessage message;
    v1::PlacedUnit& placed = *message.mutable_placement()->add_units();
    placed.set_unit(unit);
    placed.set_x(at.x.raw);
    placed.set_y(at.y.raw);
    network_.say(client, framed(message));
  }

  void deploy() {
    for (int i = secret_->between(0, 3); i > 0; --i)
      place(*enemy_, secret_->between(3, 4), somewhere(*secret_, 35, 39));
    for (int unit = 2; unit <= 14; ++unit) place(*player_, unit, somewhere(*open_, 2, 8));
    network_.pass(1s);
  }

  void play_enemy() {
    if (secret_->one_in(3)) {
      network_.say(*enemy_, request(++enemy_sequence_, {.kind = sim::CommandKind::move,
                                                        .unit = sim::UnitId{secret_->between(3, 4)},
                                                        .point = somewhere(*secret_, 35, 44)}));
    }
    if (!secret_->one_in(10)) return;
    v1::ClientMessage message;
    message.mutable_say()->set_payload("now");
    network_.say(*enemy_, framed(message));
  }

  void send(const sim::Command& command) { network_.say(*player_, request(++sequence_, command)); }

  /// Orders its own units about, and names ids that are, were and never were an enemy's.
  void probe(int step) {
    const sim::UnitId own{open_->between(2, plan_.archers)};
    const sim::UnitId any{open_->between(-1, 16)};
    switch (open_->between(0, 6)) {
      case 0: send({.kind = sim::CommandKind::move, .unit = own, .point = somewhere(*open_, 2, 8)}); break;
      case 1: send({.kind = sim::CommandKind::attack, .unit = own, .target = any}); break;
      case 2: send({.kind = sim::CommandKind::cast, .unit = own, .target = any}); break;
      case 3: send({.unit = any}); break;
      case 4: network_.say(*player_, snapshot_request(open_->between(0, step - 1))); break;
      default: break;
    }
    if (network_.match().view().tick.count != secret_match_ticks - 2) return;
    // The two enemies that it has met come right after its own. A group that is stray uses up the budget.
    for (const int enemy : {plan_.archers + 4, plan_.archers + 5}) {
      send({.kind = sim::CommandKind::attack, .unit = own, .target = sim::UnitId{enemy}});
      for (int i = 0; i < 20; ++i) send({.units = {own, sim::UnitId{enemy}}});
    }
  }

  /// Asks about the seer, and about ids that are, were and never were an enemy's.
  void ask_for_options(int step) {
    const int seer = plan_.archers + 3;
    network_.say(*player_, options_request(step % 3 == 0 ? seer : step % 19 - 1));
    // Where the rate limit sets in must not tell of the unseen either.
    for (int i = 0; step == 50 && i < 60; ++i) network_.say(*player_, options_request(seer));
  }

  OpenPlan plan_;
  Chance* open_;
  Chance* secret_;
  FakeNetwork network_;
  FakeClient* player_ = nullptr;
  FakeClient* enemy_ = nullptr;
  std::vector<const FakeClient*> connections_;
  std::uint64_t sequence_ = 0;
  std::uint64_t enemy_sequence_ = 0;
};

}  // namespace

SecretMatch play_secret_match(std::uint64_t open, std::uint64_t secret) {
  Chance open_chance(open);
  Chance secret_chance(secret);
  const OpenPlan plan{.has_map = open % 2 == 1,
                      .on_cells = open % 10 == 5 || open % 10 == 7,
                      .has_turns = open % 5 == 0,
                      .deploys = open % 3 == 0,
                      .rolls = open_chance.one_in(2),
                      .forgets = open % 4 >= 2,
                      .archers = open_chance.between(4, 6),
                      .shelled_on = open_chance.between(2, 20)};
  return SecretPlay(plan, open_chance, secret_chance).run();
}

}  // namespace phalanx::testing
