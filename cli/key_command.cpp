#include <fmt/core.h>

#include "base/text.h"
#include "command.h"
#include "leakbound/key.h"
#include "outputs.h"
#include "present/summary/summary.h"

namespace leakbound::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const std::string path = arguments.required("--output");
  arguments.host().commit({[&] { create_key(path); }});
  Summary summary(fmt::format("Wrote a new key to {}, for its owner alone.", in_quotes(path)));
  summary.note(
      "With release --mechanism FILE --key FILE --id COL, each person gets the same output every "
      "time.");
  summary.note(
      "Keep it private, and keep a copy: whoever has it can undo the noise, and without it the "
      "next release draws everyone again.");
  print_result(arguments, JsonObject().text("output", path), summary.str());
  return ExitStatus::kDone;
}

}  // namespace

Command key_command() {
  return {"key",
          "Make a secret key, so that releases can be repeated without being averaged",
          {{"Options", {output_flag("FILE", "Where to write it; never replaced"), json_flag()}}},
          {"leakbound key -o release.key"},
          run};
}

}  // namespace leakbound::cli
