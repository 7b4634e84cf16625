// The pieces that a report's sections are made of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"
#include "present/html/markup.h"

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

/// A clause as a sentence: with a capital and a full stop.
std::string sentence(std::string clause);
/// The same without the full stop.
std::string capitalised(std::string clause);

/// Columns within a sentence: "age, site and job".
std::string named(const Columns& columns);

/// A value as charts and tables name it. A long cell is cut short.
std::string label_of(const Cells& cells);

}  // namespace leakbound::reporting
