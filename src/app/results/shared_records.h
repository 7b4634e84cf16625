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
