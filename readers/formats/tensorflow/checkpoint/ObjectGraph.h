#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope::tf {

namespace pb {
class SavedObjectGraph;
}

/// The Python objects that a TensorFlow 2 checkpoint was saved from. Object 0 is the root.
struct ObjectGraph {
    struct Child {
        QString name;
        std::size_t object;
    };

    struct Object {
        std::vector<Child> children;
        /// Indexes into the catalog's tensors.
        std::vector<std::size_t> tensors;
        bool isOptimizer = false;
    };

    /// Breadth first from `start`, which is not listed. Optimizers are left out, and the walk does not go
    /// beyond an object for which `isEnd` holds.
    std::vector<std::size_t> descendants(std::size_t start,
                                         const std::function<bool(std::size_t)>& isEnd = {}) const;

    std::vector<Object> objects;
};

/// Reads the checkpoint's object graph, and gives each tensor its role, its label and its layer. A SavedModel
/// knows which variables are trainable; `saved` is empty otherwise. There are no objects if there is no
/// graph.
ObjectGraph applyObjectGraph(Catalog& catalog, const pb::SavedObjectGraph& saved, const Task& task);

} // namespace tensorscope::tf
