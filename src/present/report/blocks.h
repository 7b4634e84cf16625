// The pieces that a report's sections are made of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "leakbound/report.h"
#include "present/html/markup.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {

/// Text in which words that run from right to left cannot move the numbers around them.
markup::Markup prose(std::string_view text);
markup::Markup paragraph(std::string_view text);
markup::Markup note(std::string_view text);
markup::Markup section(std::string_view id, std::string_view title, const markup::Markup& body);

/// The line above the verdict, which says which form this is.
markup::Markup masthead(bool is_public);

/// One entry of fact_list().
markup::Markup fact(std::string_view label, const markup::Markup& value);
markup::Markup fact_list(const markup::Markup& facts);

/// The entries for the facts of a summary, but for those with the `skipped` labels.
markup::Markup facts_of(const Summary& summary, const Columns& skipped = {});

/// One of the key figures, for tiles().
markup::Markup tile(std::string_view label, std::string_view number,
                    const std::vector<std::string>& details);
markup::Markup tiles(const markup::Markup& each);

/// A checksum under the words that say what it is of.
markup::Markup checksum(const std::string& of_what, const std::string& sum);

/// The date and the checksum of a release, and lines on which to write why it was made, for whom,
/// and who approved it.
markup::Markup sign_off_section(const detail::ReleaseRecord& record);

/// As listed(), but however many there are.
std::string every_name(const Columns& columns);

/// A clause as a sentence: with a capital and a full stop.
std::string sentence(std::string clause);
/// The same without the full stop.
std::string capitalised(std::string clause);

/// Columns within a sentence: "age, site and job".
std::string named(const Columns& columns);

/// A value as charts and tables name it. A long cell is cut short.
std::string label_of(const Cells& cells);

}  // namespace leakbound::reporting
