#pragma once

#include "model/catalog/LayerTable.h"
#include "model/graph/GraphSearch.h"
#include "model/spec/Field.h"

namespace tensorscope {

enum class LayerOrder { File, Name, Type, OutputShape, WeightShape, Dtype, Parameters, Size };

/// What the Layers page shows.
struct LayersSpec {
    static constexpr auto key = "layers";
    enum class Tab { Layers, Graph, Metadata };

    LayerFilter filter;
    /// Words that a row's name, type or shapes must hold.
    QString find;
    LayerOrder order = LayerOrder::File;
    bool isDescending = false;
    Tab tab = Tab::Layers;
    NodeFilter nodes{.showsAuxiliary = false};

    Fields fields();
};

} // namespace tensorscope
