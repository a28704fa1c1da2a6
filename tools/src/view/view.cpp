#include <chrono>
#include <csignal>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "export.hpp"
#include "open_browser.hpp"
#include "page_server.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/server/admin_options.hpp"
#include "recording_file.hpp"
#include "replay/subcommands.hpp"
#include "report_table.hpp"

namespace phalanx::tools {
namespace view {
namespace {

constexpr std::int32_t no_last_tick = std::numeric_limits<std::int32_t>::max();

struct Options {
  std::string file;
  std::string listen = "127.0.0.1:0";
  bool no_open = false;
  std::string out;
  std::int32_t team = 0;
  std::int32_t from = 0;
  std::int32_t to = no_last_tick;
  std::size_t max_mib = 25;
};

[[noreturn]] void fail(const Options& options, const proto::Fault& fault) {
  throw Failure(exit_for_fault(fault.kind), options.file + ": " + fault.message);
}

void check_team(const Options& options, RecordingFile& recording) {
  recording.look_as(options.team);
  recording.look_as(0);
}

Exit write_page(const Options& options, RecordingFile recording) {
  if (options.to < options.from) throw Failure(Exit::bad_input, "--to is before --from");
  if (std::error_code absent; std::filesystem::equivalent(options.file, options.out, absent))
    throw Failure(Exit::bad_input, "--out names the recording itself");
  if (const auto fault = recording.try_seek(options.from)) fail(options, *fault);
  check_team(options, recording);
  const sim::Result<ExportedPage> page =
      export_page(recording, options.to, options.max_mib, sim::Team{options.team});
  if (!page) throw Failure(Exit::bad_input, page.error().message);

  write_report(options.out, page->html);
  std::cout << "Wrote ticks " << options.from << " to " << page->last << " to "
            << content::printable(options.out) << " (" << page->html.size() / 1024 << " KiB).\n";
  if (const std::optional<proto::Fault>& fault = page->fault) fail(options, *fault);
  return Exit::fine;
}

/// A server's match has no tick until its players have joined and deployed.
std::optional<proto::Fault> wait_for_tick_0(RecordingFile& recording) {
  for (bool has_said_so = false;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    std::optional<proto::Fault> fault = recording.try_seek(0);
    if (!fault || fault->kind != proto::FaultKind::cut || !recording.is_marked_running()) return fault;
    if (!std::exchange(has_said_so, true)) std::cerr << "Waiting for the match to begin.\n";
  }
}

Exit serve_page(const Options& options, RecordingFile recording) {
  const auto address = client::parse_address(options.listen);
  if (!address) throw Failure(Exit::bad_input, "--listen: " + address.error().message);
  if (const auto fault = wait_for_tick_0(recording)) fail(options, *fault);
  check_team(options, recording);

  // Blocked before any thread starts, so that only `sigwait` takes them.
  sigset_t stopping{};
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGINT);
  sigaddset(&stopping, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stopping, nullptr);

  const auto server = PageServer::open(std::move(recording), *address);
  if (!server) throw Failure(Exit::cannot_here, server.error().message);
  if (!server::is_loopback(address->host))
    std::cerr << "warning: whoever can reach this address can see the recording\n";
  const std::string url =
      (*server)->url() + (options.team != 0 ? "#team=" + std::to_string(options.team) : "");
  std::cout << url << '\n' << std::flush;
  std::cerr << "Press Ctrl-C to stop.\n";
  if (!options.no_open) open_browser(url);

  int received = 0;
  sigwait(&stopping, &received);
  const std::optional<proto::Fault> fault = (*server)->fault();
  return fault ? exit_for_fault(fault->kind) : Exit::fine;
}

Exit run(const Options& options, bool exports, const sim::Registry& registry) {
  if (const auto source = proto::FileSource::open(options.file); !source)
    throw Failure(Exit::bad_input, source.error().message);
  return (exports ? write_page : serve_page)(options, RecordingFile::unopened(options.file, registry));
}

}  // namespace
}  // namespace view

void add_replay_view(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<view::Options>();
  const CLI::Validator any_tick = whole_number(0, view::no_last_tick);
  CLI::App* command = replay.add_subcommand("view", "Watch a recording, or a running match, in a browser");
  command->add_option("FILE", options->file, "The recording")->required();
  CLI::Option* out =
      command->add_option("--out", options->out, "Write one self-contained HTML file instead of serving");
  command->add_option("--from", options->from, "The first tick to write")->transform(any_tick)->needs(out);
  command->add_option("--to", options->to, "The last tick to write")->transform(any_tick)->needs(out);
  command->add_option("--max-size", options->max_mib, "Refuse to write more MiB than this")
      ->capture_default_str()
      ->transform(whole_number(1, 400))
      ->needs(out);
  command->add_option("--listen", options->listen, "HOST:PORT; port 0 is any free one")
      ->capture_default_str()
      ->excludes(out);
  command
      ->add_option("--team", options->team,
                   "Under fog: begin with this team's view, and write no other team's")
      ->transform(whole_number(1, sim::limits::max_teams));
  command->add_flag("--no-open", options->no_open, "Print the address, and start no browser");
  command->callback(
      [&program, options, out] { program.exit = view::run(*options, out->count() > 0, *program.registry); });
}

}  // namespace phalanx::tools
