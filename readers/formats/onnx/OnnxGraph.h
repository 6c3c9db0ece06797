#pragma once

#include "model/graph/Graph.h"
#include "readers/formats/onnx/OnnxTensor.h"
#include "readers/formats/onnx/onnx.pb.h"

namespace tensorscope::onnx {

/// What scanning a model leaves for making its graph.
struct ScannedModel {
    Model model;
    ModelFiles files;
    /// The tensors that are listed, as indexes into `Catalog::tensors`.
    QHash<const TensorMessage*, std::size_t> listed;
};

Graph graphOf(const ScannedModel& scanned, const Catalog& catalog, const Task& task);

} // namespace tensorscope::onnx
