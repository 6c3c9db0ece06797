#pragma once

#include "model/architectures/Architecture.h"
#include "model/catalog/Catalog.h"

namespace tensorscope {

/// Why a file's model does not run as it is, and the way out.
struct RunAdvice {
    QString reason;
    /// What the weights would run as, once the user confirms it.
    std::optional<Architecture> fitting;
    /// For users, where one fits: "ResNet-50", "ResNeXt-101".
    QString fittingName;
    /// The line of Python that saves the model in a form that runs. Empty unless the weights are PyTorch's.
    QString exportLine;

    /// All of it in a sentence, with the flag that confirms.
    QString text() const;
};

/// Nothing if the file's own graph can run. It reads no weights, but makes that graph.
std::optional<RunAdvice> adviceOnRunning(const Catalog& catalog, const Task& task = {});

/// The graph of the confirmed architecture, if the file's own cannot run and the weights fit; else the file's
/// own. It is the same graph for as long as the catalog lives.
std::shared_ptr<const Graph> graphToRun(const CatalogPointer& catalog, Architecture confirmed,
                                        const Task& task = {});

/// The same, but it throws the advice unless the graph can run.
std::shared_ptr<const Graph> runnableGraph(const CatalogPointer& catalog, Architecture confirmed,
                                           const Task& task = {});

} // namespace tensorscope
