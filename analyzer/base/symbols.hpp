#pragma once

#include <string>
#include <string_view>

namespace dllscope {

/// The qualified name in a C++ symbol of Visual C++ or of the Itanium ABI, without its signature, and with `<...>` for
/// template arguments: "?dim@Tensor@at@@QEBA_JXZ" gives "at::Tensor::dim". Any other symbol comes back as it is.
std::string readable_symbol(std::string_view symbol);

}  // namespace dllscope
