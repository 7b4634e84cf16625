#pragma once

#include <string>
#include <vector>

#include "leakbound/report.h"
#include "present/html/markup.h"
#include "present/report/claim.h"
#include "present/report/flows.h"
#include "present/report/review.h"

// The two forms of the report, and the sections of the full one, each of which has a file of its
// own.

namespace leakbound::reporting {

/// Both round as a summary does, so that a figure reads the same wherever it stands.
std::string leakage_text(const Disclosure& disclosure, const std::string& criterion);
std::string released_leakage_text(const Review& review, const std::string& criterion);

/// Of the rows that stay unchanged when real values are released, and otherwise of the information.
double share_kept(const Audit& audit);

markup::Markup beliefs_section(const Review& review, const Guesses& guesses);
markup::Markup cost_section(const ReportSubject& subject, const Review& review, const Flows& flows,
                            const ReportOptions& options);
markup::Markup flows_section(const Review& review, const Flows& flows);
/// For a learned mechanism, in place of those two.
markup::Markup learned_section(const Review& review);
markup::Markup certificate_section(const ReportSubject& subject, const Review& review);

/// `top` is the first screen, which the reminder to guard the page follows.
std::string confidential_page(const Claim& claim, const markup::Markup& top,
                              const markup::Markup& sections);

std::string full_form(const ReportSubject& subject, const Review& review,
                      const ReportOptions& options, const std::vector<std::string>& cautions);

/// The page that can be published. It is given no counts, so it cannot show any. `share_kept` is of
/// the information, or of the rows that stay unchanged, and is shown in steps of 5%.
std::string public_form(Claim claim, double share_kept, const std::vector<std::string>& cautions);

}  // namespace leakbound::reporting
