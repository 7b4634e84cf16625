#include "app/commands/requests.h"
#include "io/input_file.h"
#include "leakbound/commands.h"

namespace leakbound {
namespace {

/// Runs a request on plain files, for a program that wants only the result.
template <typename Request>
auto run_on_files(const Request& request) {
  app::Console console;
  // A run holds its files open in its cache, which must not outlive it in the caller's Table. Only
  // a
  // pipe has to be found in that Table's own cache, since it cannot be read again.
  app::Host host(console,
                 is_stream(request.table.path) ? request.table.internal.cache : TableCache());
  return app::run(request, host);
}

}  // namespace

InspectResult run(const InspectRequest& request) { return run_on_files(request); }
ReleaseResult run(const ReleaseRequest& request) { return run_on_files(request); }
GroupedResult run(const GroupedRequest& request) { return run_on_files(request); }
ProtectResult run(const ProtectRequest& request) { return run_on_files(request); }
AuditResult run(const AuditRequest& request) { return run_on_files(request); }

}  // namespace leakbound
