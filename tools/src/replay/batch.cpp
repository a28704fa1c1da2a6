#include "replay/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/machine/executor.hpp"
#include "progress.hpp"
#include "recording_file.hpp"
#include "report_table.hpp"

namespace phalanx::tools {
namespace {

struct Checked {
  std::string file;
  bool was_named = false;
  Finding finding;
};

std::vector<std::string> recordings_in(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (names_recording(entry.path()) && !entry.is_directory() && !is_hidden)
      files.push_back(entry.path().string());
  }
  if (files.empty()) throw Failure(Exit::bad_input, folder + ": the folder has no .phx file");
  std::ranges::sort(files);
  return files;
}

std::vector<Checked> list_recordings(const std::vector<std::string>& paths) {
  std::vector<Checked> all;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
      all.push_back({path, true});
      continue;
    }
    for (std::string& file : recordings_in(path)) all.push_back({std::move(file), false});
  }
  return all;
}

std::string junit_report(const std::vector<Checked>& all) {
  std::string cases;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [file, was_named, finding] : all) {
    const std::string text = markup_text(finding.text);
    cases += fmt::format(R"(    <testcase classname="phalanx.replay" name="{}">)", markup_text(file));
    if (finding.exit == Exit::fine) {
      cases += fmt::format("<system-out>{}</system-out>", text);
    } else {
      const std::string_view tag = finding.exit == Exit::check_failed ? "failure" : "error";
      ++counts[tag];
      cases += fmt::format(R"(<{} type="{}" message="{}"/>)", tag, finding.status, text);
    }
    cases += "</testcase>\n";
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="phalanx replay verify" tests="{}" failures="{}" errors="{}">
{}  </testsuite>
</testsuites>
)",
                     all.size(), counts["failure"], counts["error"], cases);
}

void print_one_finding(const Checked& checked, bool json) {
  const Finding& finding = checked.finding;
  if (json) print_json_object(finding.json);
  if (finding.is_error) {
    std::cerr << "error: " << content::printable(checked.file + ": " + finding.text) << '\n';
  } else if (!json) {
    std::cout << content::printable(finding.text) << '\n';
  }
}

void print_findings(const std::vector<Checked>& all, bool json) {
  std::map<std::string, std::size_t> counts;
  std::size_t width = 0;
  for (const Checked& each : all) {
    ++counts[each.finding.status];
    width = std::max(width, each.finding.status.size());
  }
  Json files = Json::array();
  for (const auto& [file, was_named, finding] : all) {
    files.emplace_back(Json{{"file", file}, {"status", finding.status}}).update(finding.json);
    if (!json)
      std::cout << content::printable(
                       fmt::format("{:<{}}  {}: {}", finding.status, width, file, finding.text))
                << '\n';
  }
  if (json) {
    print_json_object({{"counts", counts}, {"files", files}});
    return;
  }
  std::string summary;
  for (const auto& [status, count] : counts)
    summary += fmt::format("{} {} {}", summary.empty() ? ":" : ",", count, status);
  std::cout << count_of(all.size(), "recording") << summary << ".\n";
}

/// A check that failed matters more than one that could not be made.
Exit worst_exit(const std::vector<Checked>& all) {
  Exit worst = Exit::fine;
  for (const Checked& each : all) {
    if (each.finding.exit == Exit::check_failed) return Exit::check_failed;
    worst = std::max(worst, each.finding.exit);
  }
  return worst;
}

}  // namespace

void ReplayBatchOptions::add_to(CLI::App& command) {
  threads = machine::default_threads();
  command.add_option("PATH", paths, "Recordings, and folders with some in or below them")->required();
  command.add_option("--threads", threads, "Recordings to check at once (default: one a core)")
      ->transform(whole_number(1, machine::max_threads));
  command.add_flag("--json", json, "Print one JSON object");
  command.add_option("--junit", junit, "Also write a JUnit report to this file")->type_name("FILE");
}

Exit check_recordings(const ReplayBatchOptions& options,
                      const std::function<Finding(const std::string&)>& check) {
  if (options.junit) check_report_name("--junit", *options.junit);
  std::vector<Checked> all = list_recordings(options.paths);
  {
    Progress progress(all.size(), "recording");
    machine::make_executor(options.threads)->run(all.size(), [&](std::size_t i) {
      Finding& finding = all[i].finding = check(all[i].file);
      // A live server's folder has matches that are still deploying.
      if (finding.status == "cut" && !all[i].was_named) finding.exit = Exit::fine;
      progress.count_one();
    });
  }
  if (all.size() == 1 && all[0].was_named) {
    print_one_finding(all[0], options.json);
  } else {
    print_findings(all, options.json);
  }
  if (options.junit) write_report(*options.junit, junit_report(all));
  return worst_exit(all);
}

}  // namespace phalanx::tools
