#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bindings.h"
#include "leakbound/chi2_disclosure.h"
#include "leakbound/l1_tradeoff.h"
#include "leakbound/measures.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "leakbound/watchdog.h"

// The values that the functions of a matrix take and return, as Python objects. Numbers in bulk are
// NumPy arrays. A struct leaves as a dict of its fields, with its own name under "", from which
// leakbound._calls._compute builds the dataclass of that name.

namespace leakbound::python::matrices {

/// Each throws InputError, calling the value `name`, when it is not of the right kind.
void read(nb::handle value, const std::string& name, double& result);
void read(nb::handle value, const std::string& name, std::size_t& result);
void read(nb::handle value, const std::string& name, std::uint32_t& result);
void read(nb::handle value, const std::string& name, std::string& result);
void read(nb::handle value, const std::string& name, std::filesystem::path& result);
void read(nb::handle value, const std::string& name, Matrix& result);
void read(nb::handle value, const std::string& name, Criterion& result);
void read(nb::handle value, const std::string& name, DesignOptions& result);
void read(nb::handle value, const std::string& name, Chi2Spectrum& result);
void read(nb::handle value, const std::string& name, Representation& result);
void read(nb::handle value, const std::string& name, L1Basis& result);
void read(nb::handle value, const std::string& name, L1Geometry& result);
void read(nb::handle value, const std::string& name, MechanismSpec& result);
/// From the columns' names, the rows of cells and the weights as text.
void read(nb::handle value, const std::string& name, std::optional<Counts>& result);

/// Throws InputError unless `value` is a collection.
nb::list items_of(nb::handle value, const std::string& name);

template <typename Value>
void read(nb::handle value, const std::string& name, std::vector<Value>& result) {
  for (const nb::handle item : items_of(value, name)) {
    read(item, "an entry of " + name, result.emplace_back());
  }
}

template <typename Value>
void read(nb::handle value, const std::string& name, std::optional<Value>& result) {
  if (!value.is_none()) {
    read(value, name, result.emplace());
  }
}

nb::object to_python(bool value);
nb::object to_python(double value);
nb::object to_python(std::size_t value);
nb::object to_python(const Cells& value);
nb::object to_python(const std::vector<double>& value);
nb::object to_python(const std::array<double, 2>& value);
nb::object to_python(const std::vector<std::size_t>& value);
nb::object to_python(const std::vector<std::uint32_t>& value);
nb::object to_python(const Matrix& value);
nb::object to_python(const std::vector<std::vector<std::uint32_t>>& value);
nb::object to_python(const Groups& value);
nb::object to_python(const std::map<std::string, double>& value);
/// As read() takes them.
nb::object to_python(const Counts& value);

nb::object to_python(const KernelMeasures& value);
nb::object to_python(const LabelledMatrix& value);
nb::object to_python(const Chi2Spectrum& value);
nb::object to_python(const Chi2Mechanism& value);
nb::object to_python(const AdversaryMechanism& value);
nb::object to_python(const Entropies& value);
nb::object to_python(const InformationRange& value);
nb::object to_python(const ZeroLeakageBounds& value);
nb::object to_python(const TradeoffBounds& value);
nb::object to_python(const CommonInformation& value);
nb::object to_python(const WeightedLowerBounds& value);
nb::object to_python(const PriorityBounds& value);
nb::object to_python(const Representation& value);
nb::object to_python(const RepresentationMeasures& value);
nb::object to_python(const RepresentationBounds& value);
nb::object to_python(const L1Basis& value);
nb::object to_python(const L1Geometry& value);
nb::object to_python(const L1Mechanism& value);
nb::object to_python(const L1Margin& value);
nb::object to_python(const L1Margins& value);
nb::object to_python(const Merging& value);
nb::object to_python(const WatchdogPartition& value);
nb::object to_python(const WatchdogStep& value);
nb::object to_python(const ValueRisk& value);
nb::object to_python(const ValueRisks& value);

template <typename Value>
nb::object to_python(const std::vector<Value>& values) {
  nb::list list;
  for (const Value& value : values) {
    list.append(to_python(value));
  }
  return list;
}

template <typename Value>
nb::object to_python(const std::optional<Value>& value) {
  return value ? to_python(*value) : nb::none();
}

}  // namespace leakbound::python::matrices
