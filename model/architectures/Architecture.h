#pragma once

namespace tensorscope {

/// What the user says that bare weights belong to. They store no strides, paddings or order of calls, so
/// running them is a guess that only the user can confirm.
enum class Architecture { Unconfirmed, Resnet };

} // namespace tensorscope
