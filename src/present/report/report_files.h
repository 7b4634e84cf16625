#pragma once

#include <filesystem>

#include "leakbound/mechanism.h"
#include "leakbound/table.h"

namespace leakbound {

/// Throws InputError for a name whose ending promises another format than HTML.
void require_page_name(const std::filesystem::path& path);

/// Counts what an audit needs, but for a target or a survey weight that the table lacks.
Counts count_for_report(const Table& table, const MechanismFile& mechanism);

}  // namespace leakbound
