#pragma once

#include <filesystem>

namespace leakbound {

/// Gives a new file or folder the group, the mode and the POSIX ACLs of the one that it will
/// replace, and takes away any ACL that it inherited. `replacement` is its descriptor, and so far
/// only its owner may have access to it.
///
/// It never opens the new one to anybody who could not read the old. So the group's rights go when
/// the group cannot be kept, and only the owner's remain when an ACL cannot.
void copy_permissions(const std::filesystem::path& old, int replacement);

}  // namespace leakbound
