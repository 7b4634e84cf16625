// The structs that the functions of a matrix return, field by field.

#include <initializer_list>

#include "matrix_values.h"

namespace leakbound::python::matrices {
namespace {

struct Field {
  template <typename Value>
  Field(const char* field_name, const Value& field) : name(field_name), value(to_python(field)) {}

  const char* name;
  nb::object value;
};

nb::object record(const char* type, std::initializer_list<Field> fields) {
  nb::dict result;
  result[""] = type;
  for (const Field& field : fields) {
    result[field.name] = field.value;
  }
  return result;
}

}  // namespace

nb::object to_python(const KernelMeasures& value) {
  return record("KernelMeasures", {{"leakage", value.leakage},
                                   {"information_bits", value.information_bits},
                                   {"raw_information_bits", value.raw_information_bits},
                                   {"output_probabilities", value.output_probabilities},
                                   {"secret_joint", value.secret_joint},
                                   {"useful_joint", value.useful_joint}});
}

nb::object to_python(const LabelledMatrix& value) {
  return record("LabelledMatrix",
                {{"values", value.values}, {"rows", value.rows}, {"columns", value.columns}});
}

nb::object to_python(const Chi2Spectrum& value) {
  return record("Chi2Spectrum", {{"w", value.w},
                                 {"singular_values", value.singular_values},
                                 {"root_prior", value.root_prior},
                                 {"direction", value.direction},
                                 {"sigma", value.sigma},
                                 {"useful_shift", value.useful_shift},
                                 {"target_shift", value.target_shift},
                                 {"largest_epsilon", value.largest_epsilon},
                                 {"leakage_series_epsilon", value.leakage_series_epsilon},
                                 {"utility_series_epsilon", value.utility_series_epsilon}});
}

nb::object to_python(const Chi2Mechanism& value) {
  return record("Chi2Mechanism", {{"kernel", value.kernel},
                                  {"output_probabilities", value.output_probabilities},
                                  {"secret_joint", value.secret_joint},
                                  {"target_joint", value.target_joint},
                                  {"divergences", value.divergences},
                                  {"information_nats", value.information_nats},
                                  {"leakage_nats", value.leakage_nats}});
}

nb::object to_python(const AdversaryMechanism& value) {
  return record("AdversaryMechanism",
                {{"mechanism", value.mechanism},
                 {"inverse_channel", value.inverse_channel},
                 {"forward_channel", value.forward_channel},
                 {"adversary_divergences", value.adversary_divergences},
                 {"output_epsilons", value.output_epsilons},
                 {"approximate_information_nats", value.approximate_information_nats},
                 {"largest_epsilon", value.largest_epsilon}});
}

nb::object to_python(const Entropies& value) {
  return record("Entropies", {{"secret_bits", value.secret_bits},
                              {"useful_bits", value.useful_bits},
                              {"mutual_bits", value.mutual_bits},
                              {"useful_given_secret_bits", value.useful_given_secret_bits},
                              {"secret_given_useful_bits", value.secret_given_useful_bits}});
}

nb::object to_python(const InformationRange& value) {
  return record("InformationRange", {{"lower_bits", value.lower_bits},
                                     {"upper_bits", value.upper_bits},
                                     {"is_exact", value.is_exact()}});
}

nb::object to_python(const ZeroLeakageBounds& value) {
  return record("ZeroLeakageBounds", {{"l1_bits", value.l1_bits},
                                      {"l2_bits", value.l2_bits},
                                      {"u1_bits", value.u1_bits},
                                      {"u2_bits", value.u2_bits},
                                      {"least_excess_bits", value.least_excess_bits}});
}

nb::object to_python(const TradeoffBounds& value) {
  return record("TradeoffBounds", {{"alpha", value.alpha},
                                   {"l1_bits", value.l1_bits},
                                   {"l2_bits", value.l2_bits},
                                   {"l3_bits", value.l3_bits},
                                   {"upper_bits", value.upper_bits},
                                   {"may_exceed_epsilon", value.may_exceed_epsilon},
                                   {"must_exceed_epsilon", value.must_exceed_epsilon}});
}

nb::object to_python(const CommonInformation& value) {
  return record("CommonInformation", {{"bits", value.bits},
                                      {"equals_mutual", value.equals_mutual},
                                      {"secret_is_function", value.secret_is_function}});
}

nb::object to_python(const WeightedLowerBounds& value) {
  return record("WeightedLowerBounds", {{"leakage_bits", value.leakage_bits},
                                        {"alpha", value.alpha},
                                        {"l1_bits", value.l1_bits},
                                        {"l1_outputs", value.l1_outputs},
                                        {"l2_bits", value.l2_bits},
                                        {"l2_outputs", value.l2_outputs}});
}

nb::object to_python(const PriorityBounds& value) {
  return record("PriorityBounds", {{"alpha", value.alpha},
                                   {"l1_bits", value.l1_bits},
                                   {"l2_bits", value.l2_bits},
                                   {"l3_bits", value.l3_bits},
                                   {"upper_bits", value.upper_bits}});
}

nb::object to_python(const Representation& value) {
  return record("Representation", {{"functions", value.functions},
                                   {"weights", value.weights},
                                   {"secret_share", value.secret_share},
                                   {"shown", value.shown},
                                   {"useful_share", value.useful_share}});
}

nb::object to_python(const RepresentationMeasures& value) {
  return record("RepresentationMeasures", {{"outputs", value.outputs},
                                           {"information_bits", value.information_bits},
                                           {"leakage_bits", value.leakage_bits},
                                           {"excess_bits", value.excess_bits},
                                           {"entropy_bits", value.entropy_bits},
                                           {"l1", value.l1},
                                           {"weighted_l1", value.weighted_l1}});
}

nb::object to_python(const RepresentationBounds& value) {
  return record("RepresentationBounds", {{"frl_outputs", value.frl_outputs},
                                         {"sfrl_outputs", value.sfrl_outputs},
                                         {"efrl_outputs", value.efrl_outputs},
                                         {"esfrl_outputs", value.esfrl_outputs},
                                         {"sfrl_excess_bits", value.sfrl_excess_bits},
                                         {"refined_excess_bits", value.refined_excess_bits},
                                         {"esfrl_excess_bits", value.esfrl_excess_bits},
                                         {"most_entropy_bits", value.most_entropy_bits},
                                         {"least_entropy_bits", value.least_entropy_bits}});
}

nb::object to_python(const L1Basis& value) {
  return record("L1Basis", {{"useful", value.useful},
                            {"posterior", value.posterior},
                            {"sensitivity", value.sensitivity}});
}

nb::object to_python(const L1Geometry& value) {
  return record(
      "L1Geometry",
      {{"bases", value.bases}, {"degenerate", value.degenerate}, {"epsilon2", value.epsilon2}});
}

nb::object to_python(const L1Mechanism& value) {
  return record("L1Mechanism", {{"kernel", value.kernel},
                                {"approximation_bits", value.approximation_bits},
                                {"information_bits", value.information_bits}});
}

nb::object to_python(const L1Margin& value) {
  return record("L1Margin", {{"epsilon_limit", value.epsilon_limit}, {"bits", value.bits}});
}

nb::object to_python(const L1Margins& value) {
  return record("L1Margins",
                {{"first", value.first}, {"second", value.second}, {"sharp", value.sharp}});
}

nb::object to_python(const Merging& value) {
  return record("Merging", {{"log_alpha_lifts", value.log_alpha_lifts},
                            {"sibson_nats", value.sibson_nats},
                            {"max_sibson_nats", value.max_sibson_nats},
                            {"information_nats", value.information_nats},
                            {"nmil", value.nmil}});
}

nb::object to_python(const WatchdogPartition& value) {
  return record(
      "WatchdogPartition",
      {{"high_risk", value.high_risk}, {"groups", value.groups}, {"merging", value.merging}});
}

nb::object to_python(const WatchdogStep& value) {
  return record("WatchdogStep", {{"merged_values", value.merged_values},
                                 {"epsilon", value.epsilon},
                                 {"nmil", value.nmil},
                                 {"sibson_nats", value.sibson_nats},
                                 {"max_sibson_nats", value.max_sibson_nats}});
}

nb::object to_python(const ValueRisk& value) {
  return record("ValueRisk", {{"value", value.value},
                              {"probability", value.probability},
                              {"log_alpha_lift", value.log_alpha_lift},
                              {"log_max_lift", value.log_max_lift},
                              {"log_min_lift", value.log_min_lift},
                              {"raised_secret", value.raised_secret},
                              {"prior", value.prior},
                              {"posterior", value.posterior}});
}

nb::object to_python(const ValueRisks& value) {
  return record("ValueRisks", {{"values", value.values},
                               {"sibson_nats", value.sibson_nats},
                               {"max_sibson_nats", value.max_sibson_nats}});
}

}  // namespace leakbound::python::matrices
