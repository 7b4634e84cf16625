// One run of a command inside the Python process, which prints nothing and leaves signals alone.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "app/commands/command.h"
#include "bindings.h"
#include "keywords.h"
#include "python_host.h"
#include "release/release_remarks.h"
#include "texts.h"

namespace leakbound::python {
namespace {

class SilentWatcher final : public app::SearchWatcher {
 public:
  explicit SilentWatcher(const app::Console& console) : console_(console) {}

  void update(const Progress& /*progress*/) override {}
  [[nodiscard]] bool should_stop() const override { return console_.is_cancelled(); }

 private:
  const app::Console& console_;
};

/// A caller in this process, who can cancel the command. It needs no notes on how a file was read,
/// since they are in the fields of the result too.
class Caller final : public app::Console {
 public:
  explicit Caller(const std::string& function) : spelling_(as_keywords(function)) {}

  [[nodiscard]] Spelling spelling() const override { return spelling_; }
  [[nodiscard]] std::unique_ptr<app::SearchWatcher> watch_search() override {
    return std::make_unique<SilentWatcher>(*this);
  }
  void keep_best(const Mechanism& mechanism) override { best = mechanism; }
  [[nodiscard]] bool is_cancelled() const override { return cancelled_; }
  void without_interruption(const std::function<void()>& action) override {
    const std::scoped_lock lock(committing_);
    action();
  }

  /// When this returns, either every output is in place or none ever will be.
  void cancel() {
    const std::scoped_lock lock(committing_);
    cancelled_ = true;
  }

  std::optional<Mechanism> best;

 private:
  Spelling spelling_;
  std::atomic<bool> cancelled_ = false;
  std::mutex committing_;
};

const app::Command& find_command(std::string_view name) {
  const auto found = std::ranges::find(app::commands(), name, &app::Command::name);
  if (found == app::commands().end()) {
    throw nb::key_error(std::string(name).c_str());
  }
  return *found;
}

class Call {
 public:
  explicit Call(nb::handle command) : command_(find_command(from_python(command))) {}

  void add(nb::handle name, nb::handle value) {
    arguments_.add(from_python(name), {from_python(value)});
  }

  /// `column` is None for a setting of every column.
  void add_by_column(nb::handle name, nb::handle column, nb::handle value) {
    arguments_.add(from_python(name),
                   {.text = from_python(value),
                    .column = column.is_none() ? std::nullopt : std::optional(from_python(column)),
                    .is_split = true});
  }

  void know(nb::handle column, nb::handle values) {
    memory_.known_values[from_python(column)] = each_from_python(values);
  }

  void hold(nb::handle name) { memory_.names.insert(from_python(name)); }

  void hold_mechanism(nb::handle name, const Mechanism& mechanism) {
    memory_.mechanisms.emplace(from_python(name), mechanism);
  }

  void hold_matrix(nb::handle name, Matrix entries, nb::handle rows, nb::handle columns) {
    HeldMatrix matrix{std::move(entries), {}, each_from_python(columns)};
    for (const nb::handle labels : rows) {
      matrix.row_labels.push_back(each_from_python(labels));
    }
    memory_.matrices.emplace(from_python(name), std::move(matrix));
  }

  nb::tuple run(nb::object tables) {
    PythonHost host(caller_, std::move(tables), memory_);
    Outcome outcome;
    try {
      const nb::gil_scoped_release released;
      outcome = app::run_command(command_, arguments_, host);
    } catch (const Error& error) {
      set_python_error(error, caller_.spelling());
      throw nb::python_error();
    }
    nb::list codes;
    for (const Message& warning : outcome.warnings_as_data) {
      codes.append(to_python(warning.code));
    }
    return nb::make_tuple(to_python(outcome.json), to_python(outcome.summary), codes);
  }

  void cancel() { caller_.cancel(); }

  /// This and output() are for after run() has ended.
  [[nodiscard]] std::optional<Mechanism> best() const { return caller_.best; }

  [[nodiscard]] nb::object output(nb::handle name) const {
    const std::string key = from_python(name);
    if (memory_.mechanisms.contains(key)) {
      return nb::cast(memory_.mechanisms.at(key), nb::rv_policy::copy);
    }
    return memory_.documents.contains(key) ? nb::object(to_python(memory_.documents.at(key)))
                                           : nb::none();
  }

 private:
  const app::Command& command_;
  app::Arguments arguments_;
  Memory memory_;
  Caller caller_{command_.name};
};

}  // namespace

void bind_call(nb::module_& module) {
  module.attr("EXCESS_CODE") = kExcessCode;
  nb::class_<Call>(module, "Call")
      .def(nb::init<nb::handle>())
      .def("add", &Call::add)
      .def("add_by_column", &Call::add_by_column, nb::arg(), nb::arg().none(), nb::arg())
      .def("know", &Call::know)
      .def("hold", &Call::hold)
      .def("hold_mechanism", &Call::hold_mechanism)
      .def("hold_matrix", &Call::hold_matrix)
      .def("run", &Call::run)
      // A commit that it waits for may need the GIL.
      .def("cancel", &Call::cancel, nb::call_guard<nb::gil_scoped_release>())
      .def("best", &Call::best)
      .def("output", &Call::output);
}

}  // namespace leakbound::python
