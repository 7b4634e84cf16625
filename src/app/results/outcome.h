#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "app/host/host.h"
#include "app/results/record.h"
#include "leakbound/commands.h"

namespace leakbound::app {

/// The schemas of the fields that end every result.
std::vector<std::shared_ptr<const Schema>> closing_schemas();

/// Ends a command. To its `fields` and `warnings` it adds what was detected, and what is in doubt,
/// in each table that the host has opened.
Outcome conclude(const Host& host, Json fields, std::string summary,
                 std::vector<Message> warnings = {});

template <typename Source>
Json fields_of(const Host& host, const Record<Source>& record,
               const std::type_identity_t<Source>& source) {
  Json json = Json::object();
  record.write(source, host.console().spelling(), json);
  return json;
}

}  // namespace leakbound::app
