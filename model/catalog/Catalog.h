#pragma once

#include "model/core/Lazy.h"
#include "model/core/Properties.h"
#include "model/core/Step.h"
#include "model/tensor/Tensor.h"

namespace tensorscope {

struct Adapter;
struct Catalog;
struct Graph;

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
    /// Its row in the layer table, where neither `Graph::layers` nor its name says.
    QString layer;

    bool isParameter() const { return role == Role::Trainable || role == Role::NonTrainable; }
};

/// A model's graph, which is made when it is first needed: listing a file does not pay for it.
class GraphSource {
public:
    /// It is given the catalog as it is in the end, with shards joined and weights decoded.
    using Maker = std::function<Graph(const Catalog&, const Task&)>;

    GraphSource() = default;
    explicit GraphSource(Graph graph);
    explicit GraphSource(Maker make);

    /// Whether the file describes a model's layers or nodes at all.
    explicit operator bool() const { return m_state != nullptr; }
    std::shared_ptr<const Graph> get(const Catalog& catalog, const Task& task) const;
    /// Null unless it has been made.
    std::shared_ptr<const Graph> peek() const;

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// Where a framework puts the channels of its kernels and activations.
enum class AxisOrder { Unknown, ChannelsFirst, ChannelsLast };

/// What one checkpoint, model or dump holds. Making it reads indexes only.
struct Catalog {
    /// The format's name, for users: "PyTorch checkpoint".
    QString format;
    std::vector<TensorEntry> tensors;
    GraphSource model;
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
    /// An empty one where the file describes no model. It may read the file: not for the GUI thread.
    std::shared_ptr<const Graph> graph(const Task& task = {}) const { return model.get(*this, task); }
    bool isOneUnnamedArray() const { return tensors.size() == 1 && tensors.front().name.isEmpty(); }
};

using CatalogPointer = std::shared_ptr<const Catalog>;

} // namespace tensorscope
