#include "export.hpp"

#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <openssl/evp.h>

#include <utility>
#include <vector>

#include "overview.hpp"
#include "static_pages.hpp"
#include "stretch.hpp"
#include "view/json.hpp"

namespace phalanx::tools::view {
namespace {

std::string base64(std::string_view bytes) {
  std::vector<unsigned char> text(bytes.size() / 3 * 4 + 5);
  const int size = EVP_EncodeBlock(text.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                   static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + size};
}

std::string gzip(const std::string& bytes) {
  namespace io = google::protobuf::io;
  std::string packed;
  {
    io::StringOutputStream sink(&packed);
    io::GzipOutputStream stream(&sink);
    io::CodedOutputStream(&stream).WriteString(bytes);
  }
  return packed;
}

/// What the server would answer at `path`. In base64, no name in it can be taken for markup.
std::string data_element(const std::string& path, const std::string& bytes) {
  return R"(<script type="application/gzip" id=")" + path + "\">" + base64(gzip(bytes)) + "</script>\n";
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

/// Modules become data URLs. Those have no folder to be relative to, so an import map finds them by name.
std::string page_with(const std::string& data) {
  std::string page(viewer_files().at("index.html"));
  Json modules;
  for (const auto& [name, text] : viewer_files()) {
    if (name.ends_with(".js")) {
      modules["viewer/" + std::string(name)] =
          "data:text/javascript;base64," + base64(replaced(std::string(text), "from \"./", "from \"viewer/"));
    } else if (name.ends_with(".css")) {
      page = replaced(page, R"(<link rel="stylesheet" href=")" + std::string(name) + "\" />",
                      "<style>\n" + std::string(text) + "</style>");
    }
  }
  page = replaced(page, "default-src 'self'",
                  "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'");
  return replaced(page, R"(<script type="module" src="main.js"></script>)",
                  data + R"(<script type="importmap">)" + json_text({{"imports", modules}}) +
                      "</script>\n<script type=\"module\">import \"viewer/main.js\";</script>");
}

sim::Error too_large(std::size_t max_mib, std::int32_t first, std::int32_t last_fitting) {
  const std::string advice = last_fitting < first
                                 ? "Take fewer ticks with --from and --to"
                                 : "Ticks " + std::to_string(first) + " to " + std::to_string(last_fitting) +
                                       " would fit. Choose ticks with --from and --to";
  return {"the page would be larger than " + std::to_string(max_mib) + " MiB. " + advice +
          ", or raise --max-size"};
}

}  // namespace

sim::Result<ExportedPage> export_page(RecordingFile& recording, std::int32_t last, std::size_t max_mib,
                                      sim::Team team) {
  proto::Playback& playback = recording.playback();
  const std::int32_t stretch_ticks = stretch_ticks_for(playback.state());
  Overview overview{.status = "excerpt", .first = playback.tick().count};
  std::vector<sim::Team> views =
      team == sim::Team::none ? teams_with_views(recording.catalog(), playback.state()) : std::vector{team};
  std::string data = data_element("manifest", describe_recording(recording, stretch_ticks, views));
  views.push_back(sim::Team::none);
  if (recording.catalog().map) data += data_element("cells", map_cells(recording));
  const std::size_t page_bytes = page_with("").size();
  const std::vector<proto::SeatMessage> messages = proto::read_seat_messages(recording.source());

  std::string overview_element;
  bool has_more = true;
  for (std::int32_t index = 0; has_more; ++index) {
    std::vector<StretchWriter> stretches(views.begin(), views.end());
    for (std::int32_t i = 0; i < stretch_ticks && has_more; ++i) {
      for (StretchWriter& stretch : stretches) stretch.add(playback);
      overview.summary.add(playback);
      overview.last = playback.tick().count;
      has_more = overview.last < last && playback.step();
    }
    if (const auto& fault = playback.fault()) {
      overview.stop_at(*fault);
    } else if (!has_more && overview.last < last) {
      overview.stop_at_end(playback);
    }
    for (std::size_t i = 0; i < views.size(); ++i)
      data += data_element(stretch_folder(views[i]) + std::to_string(index),
                           std::move(stretches[i]).finish(messages));
    overview_element = data_element("overview", overview.json(recording.path()));
    if (page_bytes + data.size() + overview_element.size() > max_mib << 20U)
      return too_large(max_mib, overview.first, overview.first + index * stretch_ticks - 1);
  }
  return ExportedPage{page_with(data + overview_element), overview.last, overview.fault};
}

}  // namespace phalanx::tools::view
