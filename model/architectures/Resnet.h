#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Graph.h"

namespace tensorscope {

/// Where the weights of torchvision's ResNet, ResNeXt or wide ResNet lie in a file.
struct ResnetLayout {
    struct Block {
        /// `layer2.0`
        QString path;
        /// Two in a basic block, and three in a bottleneck.
        int convolutions = 2;
        int stride = 1;
        bool hasDownsample = false;
    };

    /// For users: "ResNet-50".
    QString name;
    /// What the tensors' names begin with: `state_dict/module.`.
    QString prefix;
    /// Indexes into `Catalog::tensors`, by the names after the prefix.
    QHash<QString, std::size_t> tensors;
    std::vector<Block> blocks;
    /// A backbone is saved without `fc`.
    bool hasHead = false;
};

/// Whether there is a `conv1` beside a `layer1`, so that the file may be meant as a ResNet.
bool hasResnetStem(const Catalog& catalog);
/// Goes by names and shapes. Throws, with the reason, unless the model is such a ResNet and nothing else.
ResnetLayout resnetLayoutOf(const Catalog& catalog);

/// Its values go by their modules' paths, with all, some or none of the prefix.
Graph resnetGraph(const ResnetLayout& layout, const Catalog& catalog);

} // namespace tensorscope
