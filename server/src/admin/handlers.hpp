#pragma once

#include "admin/routes.hpp"
#include "store/result_json.hpp"

namespace phalanx::server::handlers {

inline HttpAnswer answer_json(const Json& json, int status = 200) { return {status, json_line(json)}; }
inline HttpAnswer invalid_request(const sim::Error& error) {
  return http_error(400, "invalid_request", error.message);
}
/// Logs it too.
HttpAnswer disk_trouble(const AdminCall& call, const sim::Error& error);
HttpAnswer invalid_pack(const PackProblems& problems);

HttpAnswer create_match(const AdminCall& call);
HttpAnswer mint_token(const AdminCall& call);
HttpAnswer list_matches(const AdminCall& call);
HttpAnswer get_match(const AdminCall& call);
HttpAnswer pause_match(const AdminCall& call);
HttpAnswer resume_match(const AdminCall& call);
HttpAnswer end_match(const AdminCall& call);
HttpAnswer get_recording(const AdminCall& call);
HttpAnswer get_result(const AdminCall& call);
HttpAnswer page_results(const AdminCall& call);

HttpAnswer list_packs(const AdminCall& call);
HttpAnswer upload_pack(const AdminCall& call);

/// For a match that is not in memory: whether it has finished, or never was.
HttpAnswer match_not_here(const AdminCall& call);

}  // namespace phalanx::server::handlers
