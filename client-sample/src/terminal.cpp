#include "phalanx/sample/terminal.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <utility>

namespace phalanx::sample {
namespace {

/// The line for typing, and one under it so that Enter does not scroll the picture.
constexpr int rows_below_picture = 2;

Size picture_size() {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) window = {24, 80};
  return {std::min<int>(window.ws_col, 160), std::clamp(window.ws_row - rows_below_picture, 1, 60)};
}

}  // namespace

bool stdout_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

void Screen::show(Picture& picture, const client::Session& session) {
  if (!session.status().joined && session.deployment() == nullptr) return;
  std::string output;
  if (const Size size = picture_size(); size.columns != size_.columns || size.rows != size_.rows) {
    size_ = size;
    shown_.assign(size.rows, {});
    needs_prompt_ = true;
    output += "\x1b[2J";
  }
  if (std::exchange(needs_prompt_, false)) {
    const bool plays = session.status().team != sim::Team::none;
    output += fmt::format("\x1b[{};1H\x1b[J{}", size_.rows + 1, plays ? "> " : "");
    shown_.assign(size_.rows, {});
  }
  // The cursor is saved and wrapping is off only within this one write.
  output += "\0337\x1b[?7l";
  const std::vector<std::string> lines = picture.draw(session, size_);
  for (std::size_t row = 0; row < lines.size(); ++row) {
    if (lines[row] != shown_[row]) output += fmt::format("\x1b[{};1H{}", row + 1, lines[row]);
  }
  shown_ = lines;
  std::cout << output << "\x1b[?7h\0338" << std::flush;
}

void Screen::leave() {
  if (!shown_.empty()) std::cout << fmt::format("\x1b[{};1H\x1b[J", size_.rows + 1) << std::flush;
  shown_.clear();
  size_ = {0, 0};
}

// A client in a shell's background then finds its input closed, and is not stopped for reading it.
Keyboard::Keyboard() { std::signal(SIGTTIN, SIG_IGN); }

std::vector<std::string> Keyboard::lines() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (!is_open_ || poll(&input, 1, 0) <= 0) return {};
  std::array<char, 16384> buffer{};
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  is_open_ = count > 0;
  if (!is_open_) return {std::move(unfinished_)};

  std::vector<std::string> finished;
  for (const char letter : std::string_view(buffer.data(), count)) {
    if (letter == '\n') {
      finished.push_back(std::exchange(unfinished_, {}));
    } else if (unfinished_.size() <= max_order_bytes) {
      unfinished_ += letter;
    }
  }
  return finished;
}

}  // namespace phalanx::sample
