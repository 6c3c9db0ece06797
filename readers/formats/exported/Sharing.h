#pragma once

#include "readers/formats/exported/Program.h"

namespace tensorscope::exported {

/// What a statement does to its operands' memory.
struct Sharing {
    /// How its outputs stand to its first operand.
    enum class Kind { Fresh, Same, View };

    Kind kind = Kind::Fresh;
    /// The operands that it overwrites.
    QStringList written;
};

/// An operator that is not known is taken to share and write all that it might.
Sharing sharingOf(const Statement& statement, const Body& body);

} // namespace tensorscope::exported
