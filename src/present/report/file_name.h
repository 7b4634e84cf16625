#pragma once

#include <filesystem>

namespace leakbound {

/// Throws InputError for a name whose ending promises another format than HTML.
void require_page_name(const std::filesystem::path& path);

}  // namespace leakbound
