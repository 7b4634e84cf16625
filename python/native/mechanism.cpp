#include "leakbound/mechanism.h"

#include <utility>

#include "app/results/summaries.h"
#include "bindings.h"
#include "coding/encoder.h"
#include "leakbound/error.h"
#include "store/codebook.h"
#include "store/mechanism_format.h"
#include "texts.h"

namespace leakbound::python {
namespace {

template <typename Function>
auto without_gil(Function function) {
  const nb::gil_scoped_release released;
  return function();
}

Mechanism from_text(nb::handle text) {
  const std::string json = from_python(text);
  const nb::gil_scoped_release released;
  MechanismFile file = parse_mechanism(json, "the mechanism's text");
  if (!file.counts) {
    throw InputError("the mechanism's text stores no counts, so it must be certified on a table");
  }
  return Mechanism::certify(*file.counts, std::move(file.spec));
}

Mechanism load(nb::handle path) {
  const std::string name = from_python(path);
  return without_gil([&] { return Mechanism::load(name); });
}

void save(const Mechanism& mechanism, nb::handle path) {
  const std::string name = from_python(path);
  without_gil([&] { mechanism.save(name); });
}

nb::str text_of(const Mechanism& mechanism) {
  return to_python(without_gil([&] { return mechanism_text(mechanism); }));
}

nb::tuple describe(const Mechanism& mechanism) {
  const Outcome outcome = without_gil([&] { return app::describe_mechanism(mechanism); });
  return nb::make_tuple(to_python(outcome.json), to_python(outcome.summary));
}

nb::list codebook(const Mechanism& mechanism) {
  return columns_of(without_gil([&] { return codebook_table(mechanism); }));
}

/// Empty unless this process learned the mechanism.
nb::bytes unbiased_cells(const Mechanism& mechanism) {
  const detail::LearnedPointer& learned = mechanism.spec().learned;
  return learned ? nb::bytes(learned->unbiased_cells.data(), learned->unbiased_cells.size())
                 : nb::bytes("");
}

}  // namespace

void bind_mechanism(nb::module_& module) {
  nb::class_<Mechanism>(module, "Mechanism")
      .def_static("from_text", from_text)
      .def_static("load", load)
      .def("save", save)
      .def("text", text_of)
      .def("describe", describe)
      .def("codebook", codebook)
      .def("unbiased_cells", unbiased_cells);
}

}  // namespace leakbound::python
