#pragma once

#include "model/spec/Field.h"

namespace tensorscope {

/// What the export dialog remembers that is no flag of a figure.
struct ExportDialogSpec {
    static constexpr auto key = "export";

    /// The suffix that was last chosen.
    QString format = "png";

    Fields fields() { return {windowOnly(field("format", format, {}, {}))}; }
};

} // namespace tensorscope
