#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/host/search.h"
#include "app/results/record.h"
#include "coding/exposed_people.h"
#include "present/summary/readers.h"

// The parts that the results of several commands share. Scripts rely on the names of the fields.

namespace leakbound::app {

// The help of the fields that several records declare.
inline constexpr const char* kSecretHelp = "The columns to protect.";
inline constexpr const char* kUsefulHelp = "The columns that are released in a changed form.";
inline constexpr const char* kTargetHelp =
    "The columns that the release should still predict; empty if there are none.";
inline constexpr const char* kKeepHelp =
    "The columns that are published unchanged; the leakage is what the rest adds to them.";
inline constexpr const char* kAccessHelp =
    "It is observed if the mechanism reads the secret too, and hidden if it does not.";
inline constexpr const char* kMethodHelp =
    "The name of the method of design, such as optimal or watchdog.";
inline constexpr const char* kCriterionHelp =
    "The bound: how leakage is measured, and the most that is allowed.";
inline constexpr const char* kAlphaHelp = "The order at which alpha-lift was measured.";
inline constexpr const char* kCertifiedHelp =
    "Whether the mechanism meets its bound, by a check that is separate from the search.";
inline constexpr const char* kReadersHelp =
    "What the bound is worth against each of four kinds of reader.";
inline constexpr const char* kInformationHelp =
    "The bits that the output and any kept columns hold of the useful columns, or the target.";
inline constexpr const char* kRawInformationHelp =
    "The bits that publishing the useful columns unchanged would keep.";
inline constexpr const char* kLossHelp =
    "With accuracy utility: the expected loss, by default the share of cells that change.";
inline constexpr const char* kLeastLossHelp =
    "With accuracy utility: no mechanism within the bound has a smaller expected loss.";
inline constexpr const char* kUnchangedHelp =
    "When real values are released: the expected share of rows that do not change.";
inline constexpr const char* kOutputsHelp =
    "How many outputs can occur, counted apart for each value of any kept columns.";
inline constexpr const char* kWholeRowHelp =
    "With kept or given columns, or separate secrets: what the whole released row reveals.";
inline constexpr const char* kWeightedHelp =
    "With survey weights: what is revealed in the weighted population.";
inline constexpr const char* kOutputHelp =
    "The path that the rows were written to; None if they stayed in memory.";

/// A mechanism, as it was measured on some table.
struct Measurement {
  const MechanismSpec* spec = nullptr;
  const Audit* audit = nullptr;
  /// What its useful columns reveal as they stand. Null when that is not known.
  const Inspection* before = nullptr;
  /// Absent when the design's weights do not count people.
  std::optional<ExposedPeople> exposed{};
  ReaderVerdicts readers{};
};

/// On the table that it was designed on.
Measurement measurement_of(const Mechanism& mechanism, const Inspection& before);

Record<Criterion> criterion_record();
Record<Disclosure> disclosure_record();
Record<Inspection> exposure_record();
Record<ReaderVerdicts> readers_record();
Record<Measurement> measurement_record();
Record<Found> search_record();

/// The path of an output, or nothing for one that is absent or stays in memory.
std::optional<std::string> written_path(const Host& host,
                                        const std::optional<std::filesystem::path>& name);

}  // namespace leakbound::app
