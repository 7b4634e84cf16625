#include "app/commands/requests.h"
#include "leakbound/commands.h"

namespace leakbound {
namespace {

/// Runs a request on plain files, for a program that wants only the result.
template <typename Request>
auto run_on_files(const Request& request) {
  app::Console console;
  app::Host host(console, request.table.internal.cache);
  return app::run(request, host);
}

}  // namespace

InspectResult run(const InspectRequest& request) { return run_on_files(request); }
ReleaseResult run(const ReleaseRequest& request) { return run_on_files(request); }
AuditResult run(const AuditRequest& request) { return run_on_files(request); }

}  // namespace leakbound
