// What a reader of the verdict must know too.
#pragma once

#include <string>
#include <vector>

#include "base/message.h"
#include "present/report/review.h"

namespace leakbound::reporting {

/// Sentences for the full form, or for the public one. That has some whenever the full form has:
/// one sentence stands for all that are confidential, and tells neither their kind nor their
/// number.
std::vector<Message> cautions_of(const ReportSubject& subject, const Review& review,
                                 bool is_public);

}  // namespace leakbound::reporting
