#include <nanobind/stl/string.h>

#include <atomic>
#include <functional>
#include <tuple>
#include <type_traits>

#include "leakbound/matrix.h"
#include "matrix_values.h"

// leakbound.matrices and leakbound.papers. Their signatures and documentation are in Python, so one
// entry point serves all the functions.

namespace leakbound::python {
namespace matrices {
namespace {

/// Lets another thread end a search.
struct Cancellation {
  std::atomic<bool> is_asked = false;
};

/// Takes the arguments in order. Their names are for errors.
using Function =
    std::function<nb::object(const nb::dict& arguments, const Cancellation& cancellation)>;

/// Where an argument waits for the call. Counts cannot be made empty.
template <typename Parameter>
using Slot =
    std::conditional_t<std::is_same_v<Parameter, Counts>, std::optional<Counts>, Parameter>;

template <typename Value>
Value& passed(Value& slot, const Cancellation& /*cancellation*/) {
  return slot;
}

Counts& passed(std::optional<Counts>& slot, const Cancellation& /*cancellation*/) { return *slot; }

DesignOptions& passed(DesignOptions& options, const Cancellation& cancellation) {
  options.should_stop = [&] { return cancellation.is_asked.load(); };
  return options;
}

template <typename Result, typename... Parameters>
Function bound(Result (*function)(Parameters...)) {
  return [function](const nb::dict& arguments, const Cancellation& cancellation) {
    const nb::list names = arguments.keys();
    std::size_t next = 0;
    const auto read_next = [&](auto& slot) {
      const nb::object name = names[next++];
      read(arguments[name], nb::cast<std::string>(name), slot);
    };
    std::tuple<Slot<std::decay_t<Parameters>>...> slots;
    std::apply([&](auto&... slot) { (read_next(slot), ...); }, slots);

    const auto call = [&](auto&... slot) {
      const nb::gil_scoped_release released;
      return function(passed(slot, cancellation)...);
    };
    return to_python(std::apply(call, slots));
  };
}

LabelledMatrix read_labelled_matrix(const std::filesystem::path& path, const Columns& secret,
                                    const Columns& useful) {
  return labelled_joint_of(read_matrix(path, secret, useful), secret, useful);
}

std::map<std::string, Function> functions() {
  return {
      // matrix.h
      {"counts_of", bound(counts_of)},
      {"read_matrix", bound(read_labelled_matrix)},
      // measures.h
      {"entropy_bits", bound(entropy_bits)},
      {"mutual_information_bits", bound(mutual_information_bits)},
      {"leakage_of", bound(leakage_of)},
      {"measure_kernel", bound(measure_kernel)},
      {"labelled_joint_of", bound(labelled_joint_of)},
      {"kernel_of", bound(kernel_of)},
      // chi2_disclosure.h
      {"chi2_divergences", bound(chi2_divergences)},
      {"chi2_information", bound(chi2_information)},
      {"principal_inertia_components", bound(principal_inertia_components)},
      {"chi2_information_bound", bound(chi2_information_bound)},
      {"chi2_spectrum", bound(chi2_spectrum)},
      {"approximate_information_nats", bound(approximate_information_nats)},
      {"measure_chi2", bound(measure_chi2)},
      {"singular_vector_mechanism", bound(singular_vector_mechanism)},
      {"two_value_chi2_optimum", bound(two_value_chi2_optimum)},
      {"adversary_mechanism", bound(adversary_mechanism)},
      {"error_probability", bound(error_probability)},
      {"conditional_mmse", bound(conditional_mmse)},
      // tradeoff.h
      {"entropies_of", bound(entropies_of)},
      {"hidden_optimum", bound(hidden_optimum)},
      {"observed_optimum", bound(observed_optimum)},
      {"excess_functional_information", bound(excess_functional_information)},
      {"zero_leakage_bounds", bound(zero_leakage_bounds)},
      {"five_bit_bracket", bound(five_bit_bracket)},
      {"tradeoff_bounds", bound(tradeoff_bounds)},
      {"common_information", bound(common_information)},
      {"weighted_lower_bounds", bound(weighted_lower_bounds)},
      {"priority_bounds", bound(priority_bounds)},
      // representation.h
      {"interval_representation", bound(interval_representation)},
      {"peeled_representation", bound(peeled_representation)},
      {"strong_representation", bound(strong_representation)},
      {"extended", bound(extended)},
      {"extended_with_priority", bound(extended_with_priority)},
      {"time_shared", bound(time_shared)},
      {"measure_representation", bound(measure_representation)},
      {"representation_bounds", bound(representation_bounds)},
      // l1_tradeoff.h
      {"l1_geometry", bound(l1_geometry)},
      {"l1_linear_program", bound(l1_linear_program)},
      {"weighted_l1_linear_program", bound(weighted_l1_linear_program)},
      {"l1_margins", bound(l1_margins)},
      {"l1_upper_bound_bits", bound(l1_upper_bound_bits)},
      {"weighted_l1_upper_bound_bits", bound(weighted_l1_upper_bound_bits)},
      {"mean_l1_implied_by_weighted_l1", bound(mean_l1_implied_by_weighted_l1)},
      {"weighted_l1_implied_by_mi", bound(weighted_l1_implied_by_mi)},
      {"mi_bits_implied_by_l1", bound(mi_bits_implied_by_l1)},
      {"l1_sufficient_for_mi", bound(l1_sufficient_for_mi)},
      // watchdog.h
      {"lift_matrix", bound(lift_matrix)},
      {"alpha_lifts", bound(alpha_lifts)},
      {"sibson_information_nats", bound(sibson_information_nats)},
      {"max_sibson_information_nats", bound(max_sibson_information_nats)},
      {"sibson_bound_nats", bound(sibson_bound_nats)},
      {"measure_merging", bound(measure_merging)},
      {"risk_order", bound(risk_order)},
      {"watchdog_partition", bound(watchdog_partition)},
      {"watchdog_sweep", bound(watchdog_sweep)},
      {"watchdog_groups", bound(watchdog_groups)},
      {"subset_merging_groups", bound(subset_merging_groups)},
      {"value_risks", bound(value_risks)},
  };
}

}  // namespace
}  // namespace matrices

void bind_matrices(nb::module_& module) {
  using matrices::Cancellation;
  nb::class_<Cancellation>(module, "Cancellation")
      .def(nb::init<>())
      .def("ask", [](Cancellation& cancellation) { cancellation.is_asked = true; });
  module.def("compute",
             [all = matrices::functions()](const std::string& name, const nb::dict& arguments,
                                           const Cancellation& cancellation) {
               return all.at(name)(arguments, cancellation);
             });
}

}  // namespace leakbound::python
