#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/results/outcome.h"
#include "base/text.h"
#include "leakbound/key.h"
#include "present/summary/summary.h"

namespace leakbound::app {
namespace {

Options<KeyRequest> key_rows() {
  return {"Options",
          {{output_option("Where to write it; never replaced"), into<&KeyRequest::output>}}};
}

Record<KeyRequest> key_record() {
  return Record<KeyRequest>("KeyFields", "Where a new key was written.")
      .field("output", &KeyRequest::output, "The path that the key was written to.");
}

Outcome run_key(const Arguments& arguments, Host& host) {
  KeyRequest request;
  arguments.require("output");
  key_rows().read(arguments, request);
  return run(request, host);
}

}  // namespace

Outcome run(const KeyRequest& request, Host& host) {
  host.commit({[&] { create_key(request.output); }});

  Summary summary(fmt::format("Wrote a new key to {}, for its owner alone.",
                              in_quotes(request.output.native())));
  summary.note(
      host.spell(compose("With release {}, {} and {}, each person gets the same output every time.",
                         option("mechanism", "FILE"), option("key", "FILE"), option("id", "COL"))));
  summary.note(
      "Keep it private, and keep a copy: whoever has it can undo the noise, and without it the "
      "next release draws everyone again.");
  return conclude(host, fields_of(host, key_record(), request), summary.str());
}

Command key_command() {
  return {"key",
          "Make a secret key, so that releases can be repeated without being averaged",
          {key_rows().group()},
          {"leakbound key -o release.key"},
          run_key,
          [] { return key_record().schema(); }};
}

}  // namespace leakbound::app
