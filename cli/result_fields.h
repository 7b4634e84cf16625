#pragma once

#include "json_object.h"
#include "leakbound/audit.h"
#include "search.h"

// The fields that several commands print with --json. Scripts rely on their names.

namespace leakbound::cli {

void add_if_known(JsonObject& json, std::string_view name, std::optional<double> value);

/// A figure for each criterion.
JsonObject leakage_object(const std::map<std::string, double>& leakage);

void add_disclosure_fields(JsonObject& json, const Disclosure& disclosure);
void add_disclosure_object(JsonObject& json, std::string_view name,
                           const std::optional<Disclosure>& disclosure);

void add_inspection_fields(JsonObject& json, const Inspection& inspection);

/// All but `holds`, which a release cannot always give.
void add_audit_fields(JsonObject& json, const MechanismSpec& spec, const Audit& audit,
                      const Inspection* before);

void add_design_fields(JsonObject& json, const Found& found);

}  // namespace leakbound::cli
