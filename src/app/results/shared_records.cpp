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
      .field("secret", &Belief::secret)
      .field("prior", &Belief::prior)
      .field("lowest", &Belief::lowest)
      .field("highest", &Belief::highest)
      .field("given",
             [](const Belief& belief) { return only_if(!belief.given.empty(), belief.given); });
}

Record<Measurement> priority_record() {
  constexpr auto kPriority = &Audit::priority;
  return Record<Measurement>(
             "Priority",
             "What is revealed about the more private part of the secret, and about the rest.")
      .field("columns", kAt<kSpec, &MechanismSpec::priority>)
      .field("priority_bits", kAt<kAudit, kPriority, &PriorityLeakage::priority_bits>)
      .field("other_bits", kAt<kAudit, kPriority, &PriorityLeakage::other_bits>)
      .field("holds", kAt<kAudit, kPriority, &PriorityLeakage::holds>);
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
      .field("secret", kAt<kSpec, &MechanismSpec::secret>)
      .field("useful", [](const Measurement& it) { return named_useful(*it.spec); })
      .field("target", kAt<kSpec, &MechanismSpec::target>)
      .one_of("access",
              [](const Measurement& it) { return has_columns(it.spec->reads, it.spec->secret); },
              {"hidden", "observed"})
      .object("criterion", kAt<kSpec, &MechanismSpec::criterion>, criterion_record())
      .field("information_bits", kAt<kAudit, &Audit::information_bits>,
             "I(Y;U), or I(T;U) with a target.")
      .field("raw_information_bits", kAt<kAudit, &Audit::raw_information_bits>,
             "The same for the columns as they stand.")
      .field("extra_leakage_given_useful_bits",
             kAt<kAudit, &Audit::extra_leakage_given_useful_bits>)
      .field("target_parity", kAt<kAudit, &Audit::target_parity>,
             "The parity of the target itself, which whoever trains a model has too.")
      .field("unchanged", kAt<kAudit, &Audit::unchanged>,
             "When real values are released: the expected share of rows that do not change.")
      .include(kAt<kAudit, &Audit::disclosure>, disclosure_record())
      .field("keep", kAt<kSpec, &MechanismSpec::keep>)
      .field("given", kAt<kSpec, &MechanismSpec::given>)
      .field("separately", kAt<kSpec, &MechanismSpec::separately>)
      .field(
          "earlier_releases", [](const Measurement& it) { return it.spec->after.size(); },
          "How many earlier releases the bound covers together with this one.")
      .field(
          "leakage_of", leakage_of_each,
          "For secret columns that are bounded separately: each one's leakage under the criterion.")
      .field("method", kAt<kSpec, &MechanismSpec::method>)
      .one_of("guarantee", [](const Measurement& it) { return it.spec->confidence.has_value(); },
              {"table", "population"})
      .field("confidence", kAt<kSpec, &MechanismSpec::confidence>)
      .object("readers", &Measurement::readers, readers_record())
      .nullable(
          "exposed_rows",
          [](const Measurement& it) {
            return it.exposed ? std::optional(it.exposed->all.exposed) : std::nullopt;
          },
          "The design's people whose value few rows hold; None when weights count no people.")
      .object("whole_row", kAt<kAudit, &Audit::whole_row>, disclosure_record())
      .object("weighted", kAt<kAudit, &Audit::weighted>, disclosure_record())
      .object(
          "priority",
          [](const Measurement& it) { return only_if(it.audit->priority.has_value(), it); },
          priority_record());
}

/// And so are these, which a mechanism that was loaded from its file lacks.
Record<Found> optimality_record() {
  return Record<Found>(
             "Optimality",
             "How good a search's result is. Each field is None where there was no search.")
      .sometimes(std::identity(),
                 Record<Found>("", "")
                     .one_of("status", kAt<kDesign, &Design::status>, {"optimal", "feasible"})
                     .field("upper_bound_bits", kAt<kDesign, &Design::upper_bound_bits>,
                            "No mechanism within the bound keeps more.")
                     .field("bound_source", kAt<kDesign, &Design::bound_source>)
                     .field("loss", kAt<kDesign, &Design::loss>)
                     .field("loss_lower_bound", kAt<kDesign, &Design::loss_lower_bound>)
                     .field("epsilon_lower_bound", &Found::epsilon_lower_bound)
                     .field("notes", kAt<kDesign, &Design::remarks, &Remarks::notes>));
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
          .one_of("bound", &ReaderVerdict::bound, {kAssuranceNames.begin(), kAssuranceNames.end()})
          .field("reason", &ReaderVerdict::reason,
                 "How far a proof reaches, or why there is none.");
  return Record<ReaderVerdicts>("ReaderVerdicts",
                                "For each reader: whether the bound is proven, measured or not "
                                "given.")
      .object("row", &ReaderVerdicts::row, verdict, "Has one person's released row.")
      .object("file", &ReaderVerdicts::file, verdict,
              "Has every row, and perhaps the counts and the mechanism.")
      .object("informed", &ReaderVerdicts::informed, verdict,
              "Knows some of the person's true values.")
      .object("repeated", &ReaderVerdicts::repeated, verdict,
              "Has two releases about the same people.");
}

Record<Criterion> criterion_record() {
  return Record<Criterion>("Criterion",
                           "A bound: how leakage is measured, and the most that is allowed.")
      .field("name", &Criterion::name)
      .field("epsilon", &Criterion::epsilon)
      .field("epsilon_lower", &Criterion::epsilon_lower)
      .field("epsilon_upper", &Criterion::epsilon_upper)
      .field("alpha", &Criterion::alpha)
      .field("max_outputs", &Criterion::max_outputs)
      .field("epsilon_of", &Criterion::epsilon_of);
}

Record<Disclosure> disclosure_record() {
  return Record<Disclosure>("Disclosure", "What something reveals about the secret.")
      .field("leakage", &Disclosure::leakage, "By criterion, each on the scale of its epsilon.")
      .object("beliefs", &Disclosure::beliefs, belief_record());
}

Record<Inspection> exposure_record() {
  return Record<Inspection>("Exposure", "What columns reveal as they stand.")
      .field("useful_values", &Inspection::useful_values)
      .field("useful_bits", &Inspection::useful_bits)
      .field("secret_bits", &Inspection::secret_bits)
      .include(&Inspection::disclosure, disclosure_record());
}

Record<Measurement> measurement_record() {
  return Record<Measurement>(
             "Compared",
             "A mechanism's figures, beside what the useful columns reveal as they stand.")
      .include(std::identity(), mechanism_record())
      .field("outputs", kAt<kAudit, &Audit::outputs>)
      .object("before", &Measurement::before, exposure_record());
}

Record<Found> search_record() {
  return Record<Found>("Searched", "How good a search's result is, and how the search went.")
      .include(std::identity(), optimality_record())
      .sometimes(std::identity(), Record<Found>("", "")
                                      .field("cut_short", kAt<kDesign, &Design::cut_short>)
                                      .field("details", details_of));
}

std::optional<std::string> written_path(const Host& host,
                                        const std::optional<std::filesystem::path>& name) {
  return name && host.is_file(*name) ? std::optional(name->native()) : std::nullopt;
}

}  // namespace leakbound::app
