#pragma once

#include "model/catalog/Graph.h"
#include "model/core/Lazy.h"
#include "model/core/Properties.h"
#include "model/core/Step.h"
#include "model/tensor/Tensor.h"

namespace tensorscope {

namespace inference {
struct Network;
}

struct Adapter;

/// Only the first two are parameters. An encoding is a scale or a packed array of a quantized weight, which
/// has an entry of its own and is compared in its place.
enum class Role { Trainable, NonTrainable, Optimizer, Other, Encoding };

struct TensorEntry {
    /// As the framework spells it. Empty for a file's one unnamed array, which is called after the file.
    QString name;
    Tensor tensor;
    Role role = Role::Trainable;
    /// The name that users know, where the stored one is obscure.
    QString label;
    /// Entries with the same identity are tied: they are one weight. Empty means that it is its own.
    QString storage;
    /// Its row in the layer table, where neither `Catalog::layers` nor its name says.
    QString layer;

    bool isParameter() const { return role == Role::Trainable || role == Role::NonTrainable; }
};

struct Layer {
    QString name;
    QString type;
    /// One for each output; none where they cannot be known.
    std::vector<Shape> outputShapes;
    /// Names of layers, with repeats.
    QStringList inputs;
    /// Indexes into `Catalog::tensors`. Those of a nested model include its inner layers'.
    std::vector<std::size_t> weights;
    std::vector<Layer> inner;
};

/// Where a framework puts the channels of its kernels and activations.
enum class AxisOrder { Unknown, ChannelsFirst, ChannelsLast };

/// What one checkpoint, model or dump holds. Making it reads indexes only.
struct Catalog {
    /// The format's name, for users: "PyTorch checkpoint".
    QString format;
    std::vector<TensorEntry> tensors;
    /// Empty where the file describes no layers; the table's rows then come from the tensors' names.
    std::vector<Layer> layers;
    std::shared_ptr<const Graph> graph;
    /// Present where the file says enough to run the model.
    std::shared_ptr<const Lazy<inference::Network>> network;
    /// Present where the file holds only changes to another model. It throws if they cannot be merged.
    std::shared_ptr<const Lazy<Adapter>> adapter;
    AxisOrder axisOrder = AxisOrder::Unknown;
    /// Plain values beside the tensors.
    Properties metadata;
    std::optional<Step> storedStep;
    StepUnit storedStepUnit = StepUnit::Iterations;
    /// What was damaged or left out. A tensor whose values are missing is still listed, as unreadable.
    std::vector<Error> problems;

    const TensorEntry* find(const QString& name) const;
    bool isOneUnnamedArray() const { return tensors.size() == 1 && tensors.front().name.isEmpty(); }
};

using CatalogPointer = std::shared_ptr<const Catalog>;

} // namespace tensorscope
