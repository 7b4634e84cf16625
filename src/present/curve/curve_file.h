#pragma once

#include <filesystem>
#include <string>

#include "io/output_file.h"
#include "leakbound/curve.h"
#include "table/csv/csv_writer.h"

namespace leakbound {

enum class CurveFormat { kCsv, kSvg, kHtml };

/// By the ending; standard output takes CSV. Throws InputError for any other name.
CurveFormat curve_format(const std::filesystem::path& path);

/// What the CSV holds: a row for each point.
TextTable curve_table(const Curve& curve);

std::string curve_text(const Curve& curve, CurveFormat format);

/// Only the owner, where the format holds chances or lifts, which disclose P(S|y).
Readers curve_readers(CurveFormat format);

/// "optimal", "feasible", or "none" without a mechanism.
const char* status_name(const Curve& curve, const CurvePoint& point);

struct LiftRange {
  double lowest = 1;
  double highest = 1;
};

/// The least and the most that the chance of any secret value is multiplied by.
LiftRange lift_range(const Disclosure& disclosure);

}  // namespace leakbound
