#pragma once

#include <map>
#include <string>
#include <string_view>

#include "phalanx/client/address.hpp"
#include "phalanx/http/http.hpp"

namespace phalanx::tools::view {

/// A page's files, by name.
using PageFiles = std::map<std::string_view, std::string_view>;

/// The build writes these two, from tools/viewer/page and tools/play/page.
const PageFiles& viewer_files();
const PageFiles& game_files();

http::Response text_response(int status, const std::string& message);
/// An empty name stands for index.html.
http::Response file_response(const PageFiles& files, std::string_view name);

bool is_wildcard(const std::string& host);

/// Serves pages that no other site may frame, read or learn the address of.
sim::Result<std::unique_ptr<http::Server>> open_page_server(
    const client::Address& address, std::function<http::Routing(const http::Request&)> route);

}  // namespace phalanx::tools::view
