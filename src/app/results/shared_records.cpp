#include "app/results/shared_records.h"

#include "coding/encoder.h"
#include "model/columns.h"

namespace leakbound::app {
namespace {

constexpr auto kSpec = &Measurement::spec;
constexpr auto kAudit = &Measurement::audit;
constexpr auto kDesign = &Found::design;

Record<Belief> belief_record() {
  return Record<Belief>(
             "Belief",
             "The chance of one secret value beforehand, and its range over what can be seen.")
      .field("secret", &Belief::secret, "The secret value, with a cell for each secret column.")
      .field("prior", &Belief::prior, "Its chance, from 0 to 1, before the row is seen.")
      .field("lowest", &Belief::lowest, "Its lowest chance after a row is seen.")
      .field("highest", &Belief::highest, "Its highest chance after a row is seen.")
      .field(
          "given",
          [](const Belief& belief) { return only_if(!belief.given.empty(), belief.given); },
          "The cells that the reader already knows, kept ones first; absent if there are none.");
}

Record<Measurement> priority_record() {
  constexpr auto kPriority = &Audit::priority;
  return Record<Measurement>(
             "Priority",
             "What is revealed about the more private part of the secret, and about the rest.")
      .field("columns", kAt<kSpec, &MechanismSpec::priority>,
             "The secret columns that are the more private part.")
      .field("priority_bits", kAt<kAudit, kPriority, &PriorityLeakage::priority_bits>,
             "The bits that the output reveals about those columns.")
      .field("other_bits", kAt<kAudit, kPriority, &PriorityLeakage::other_bits>,
             "The bits that the output reveals about the rest of the secret.")
      .field("holds", kAt<kAudit, kPriority, &PriorityLeakage::holds>,
             "Whether the output reveals no more about those columns than about the rest.");
}

std::map<std::string, double> leakage_of_each(const Measurement& it) {
  std::map<std::string, double> leakage;
  for (const auto& [column, own] : it.audit->each_secret) {
    leakage[column] = own.leakage.at(it.spec->criterion.name);
  }
  return leakage;
}

/// These are the attributes of Python's Mechanism too.
Record<Measurement> mechanism_record() {
  return Record<Measurement>("Measured",
                             "A mechanism's problem, what it keeps, and what it reveals.")
      .field("secret", kAt<kSpec, &MechanismSpec::secret>, kSecretHelp)
      .field(
          "useful", [](const Measurement& it) { return named_useful(*it.spec); }, kUsefulHelp)
      .field("target", kAt<kSpec, &MechanismSpec::target>, kTargetHelp)
      .one_of(
          "access",
          [](const Measurement& it) { return has_columns(it.spec->reads, it.spec->secret); },
          {"hidden", "observed"}, kAccessHelp)
      .object("criterion", kAt<kSpec, &MechanismSpec::criterion>, criterion_record(),
              kCriterionHelp)
      .field("information_bits", kAt<kAudit, &Audit::information_bits>, kInformationHelp)
      .field("raw_information_bits", kAt<kAudit, &Audit::raw_information_bits>, kRawInformationHelp)
      .field(
          "extra_leakage_given_useful_bits", kAt<kAudit, &Audit::extra_leakage_given_useful_bits>,
          "The bits about the secret that the output adds for someone who knows the useful values.")
      .field("target_parity", kAt<kAudit, &Audit::target_parity>,
             "With a target: its own parity, which whoever trains a model has too.")
      .field("unchanged", kAt<kAudit, &Audit::unchanged>, kUnchangedHelp)
      .include(kAt<kAudit, &Audit::disclosure>, disclosure_record())
      .field("keep", kAt<kSpec, &MechanismSpec::keep>, kKeepHelp)
      .field("given", kAt<kSpec, &MechanismSpec::given>,
             "The columns that a reader is assumed to know already, which are not published.")
      .field("separately", kAt<kSpec, &MechanismSpec::separately>,
             "Whether each secret column is bounded on its own, leaving combinations unprotected.")
      .field(
          "earlier_releases", [](const Measurement& it) { return it.spec->after.size(); },
          "How many earlier releases the bound covers together with this one.")
      .field(
          "leakage_of", leakage_of_each,
          "For secret columns that are bounded separately: each one's leakage under the criterion.")
      .field("method", kAt<kSpec, &MechanismSpec::method>, kMethodHelp)
      .one_of(
          "guarantee", [](const Measurement& it) { return it.spec->confidence.has_value(); },
          {"table", "population"},
          "Whether the bound is for the table, or for the population that it was sampled from.")
      .field("confidence", kAt<kSpec, &MechanismSpec::confidence>,
             "For a population: the chance, over random samples, that the design meets its bound.")
      .object("readers", &Measurement::readers, readers_record(), kReadersHelp)
      .nullable(
          "exposed_rows",
          [](const Measurement& it) {
            return it.exposed ? std::optional(it.exposed->all.exposed) : std::nullopt;
          },
          "How many people are exposed by a rare value; None when the weights count no people.")
      .object("whole_row", kAt<kAudit, &Audit::whole_row>, disclosure_record(), kWholeRowHelp)
      .object("weighted", kAt<kAudit, &Audit::weighted>, disclosure_record(), kWeightedHelp)
      .object(
          "priority",
          [](const Measurement& it) { return only_if(it.audit->priority.has_value(), it); },
          priority_record(),
          "With a more private part of the secret: what is revealed about it, and about the rest.");
}

/// And so are these, which a mechanism that was loaded from its file lacks.
Record<Found> optimality_record() {
  return Record<Found>(
             "Optimality",
             "How good a search's result is. Each field is None where there was no search.")
      .sometimes(
          std::identity(),
          Record<Found>("", "")
              .one_of("status", kAt<kDesign, &Design::status>, {"optimal", "feasible"},
                      "It is optimal when a proven limit is within 1e-6 of the utility, and "
                      "otherwise feasible.")
              .field("upper_bound_bits", kAt<kDesign, &Design::upper_bound_bits>,
                     "No mechanism within the bound keeps more bits than this.")
              .field("bound_source", kAt<kDesign, &Design::bound_source>,
                     "Where the proven limit on the utility came from, as a short phrase.")
              .field("loss", kAt<kDesign, &Design::loss>, kLossHelp)
              .field("loss_lower_bound", kAt<kDesign, &Design::loss_lower_bound>, kLeastLossHelp)
              .field(
                  "epsilon_lower_bound", &Found::epsilon_lower_bound,
                  "With a goal: no smaller epsilon, under the mechanism's criterion, reaches it.")
              .field("notes", kAt<kDesign, &Design::remarks, &Remarks::notes>,
                     "Sentences on what was special about the problem."));
}

std::map<std::string, Json> details_of(const Found& found) {
  std::map<std::string, Json> details;
  for (const auto& [name, detail] : found.design.details) {
    details[name] = std::visit([](const auto& value) { return as_json(value, as_typed); }, detail);
  }
  return details;
}

}  // namespace

Measurement measurement_of(const Mechanism& mechanism, const Inspection& before) {
  const MechanismSpec& spec = mechanism.spec();
  std::optional<ExposedPeople> exposed = find_exposed_people(mechanism.counts(), spec);
  Evidence evidence = evidence_of(spec, check_of(mechanism.certificate()), exposed);
  evidence.on_design_counts = true;
  return {&spec, &mechanism.certificate(), &before, std::move(exposed), judge_readers(evidence)};
}

Record<ReaderVerdicts> readers_record() {
  const auto verdict =
      Record<ReaderVerdict>("ReaderVerdict", "What the bound is worth against one reader.")
          .one_of("bound", &ReaderVerdict::bound, {kAssuranceNames.begin(), kAssuranceNames.end()},
                  "Whether the bound is proven against this reader, only measured, or not given.")
          .field("reason", &ReaderVerdict::reason,
                 "How far a proof reaches, or why there is none.");
  return Record<ReaderVerdicts>("ReaderVerdicts",
                                "For each reader: whether the bound is proven, measured or not "
                                "given.")
      .object("row", &ReaderVerdicts::row, verdict,
              "For a reader who has one person's released row.")
      .object("file", &ReaderVerdicts::file, verdict,
              "For a reader who has every row, and perhaps the counts and the mechanism.")
      .object("informed", &ReaderVerdicts::informed, verdict,
              "For a reader who knows some of the person's true values.")
      .object("repeated", &ReaderVerdicts::repeated, verdict,
              "For a reader who has two releases about the same people.");
}

Record<Criterion> criterion_record() {
  return Record<Criterion>("Criterion",
                           "A bound: how leakage is measured, and the most that is allowed.")
      .field("name", &Criterion::name, "How leakage is measured, such as lift or mi.")
      .field("epsilon", &Criterion::epsilon,
             "The most leakage that is allowed, on the criterion's scale, which for mi is bits.")
      .field("epsilon_lower", &Criterion::epsilon_lower,
             "Under lift, if it was set apart: how far the logarithm of a lift may fall below 0.")
      .field("epsilon_upper", &Criterion::epsilon_upper,
             "Under lift, if it was set apart: how far the logarithm of a lift may rise above 0.")
      .field("alpha", &Criterion::alpha, "Under alpha-lift: its order, which is above 1.")
      .field("max_outputs", &Criterion::max_outputs,
             "The most outputs that the mechanism may have; absent without such a cap.")
      .field("epsilon_of", &Criterion::epsilon_of,
             "For secret columns that are bounded separately: any tighter bounds, by column.");
}

Record<Disclosure> disclosure_record() {
  return Record<Disclosure>("Disclosure", "What something reveals about the secret.")
      .field("leakage", &Disclosure::leakage,
             "The leakage under each criterion, on the scale of its epsilon; it may be infinite.")
      .object("beliefs", &Disclosure::beliefs, belief_record(),
              "For each secret value, how far seeing a row can move its chance.");
}

Record<Inspection> exposure_record() {
  return Record<Inspection>("Exposure", "What columns reveal as they stand.")
      .field("useful_values", &Inspection::useful_values,
             "How many different values the useful columns have.")
      .field("useful_bits", &Inspection::useful_bits, "The entropy of the useful columns, in bits.")
      .field("secret_bits", &Inspection::secret_bits, "The entropy of the secret, in bits.")
      .include(&Inspection::disclosure, disclosure_record());
}

Record<Measurement> measurement_record() {
  return Record<Measurement>(
             "Compared",
             "A mechanism's figures, beside what the useful columns reveal as they stand.")
      .include(std::identity(), mechanism_record())
      .field("outputs", kAt<kAudit, &Audit::outputs>, kOutputsHelp)
      .object(
          "before", &Measurement::before, exposure_record(),
          "What the true values reveal; absent in a joint audit, or a saved mechanism's release.");
}

Record<Found> search_record() {
  return Record<Found>("Searched", "How good a search's result is, and how the search went.")
      .include(std::identity(), optimality_record())
      .sometimes(
          std::identity(),
          Record<Found>("", "")
              .field("cut_short", kAt<kDesign, &Design::cut_short>,
                     "Whether Ctrl-C or the time limit ended the search early.")
              .field("details", details_of, "The figures that the method reports, by name."));
}

std::optional<std::string> written_path(const Host& host,
                                        const std::optional<std::filesystem::path>& name) {
  return name && host.is_file(*name) ? std::optional(name->native()) : std::nullopt;
}

}  // namespace leakbound::app
