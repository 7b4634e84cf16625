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

/// A clause, if some output makes a secret value certain.
std::optional<std::string> describe_certainty(const Disclosure& disclosure);

/// Clauses as the sentences of a page. The public form only says whether any are `confidential`.
std::vector<Message> worded_cautions(std::vector<Message> cautions,
                                     std::vector<Message> confidential, bool is_public);

}  // namespace leakbound::reporting
