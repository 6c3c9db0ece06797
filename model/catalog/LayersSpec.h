#pragma once

#include "model/catalog/LayerTable.h"
#include "model/spec/Field.h"

namespace tensorscope {

/// What the Layers page shows.
struct LayersSpec {
    static constexpr auto key = "layers";

    LayerFilter filter;
    /// Words that a row's name, type or shapes must hold.
    QString find;
    bool showsGraph = false;
    NodeFilter nodes{.showsAuxiliary = false};

    Fields fields();
};

} // namespace tensorscope
