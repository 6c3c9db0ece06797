#pragma once

#include "readers/formats/keras/CallConfig.h"

#include <QVersionNumber>

namespace tensorscope::keras {

/// A weight of a layer, and its place among the catalog's tensors.
struct Weight {
    std::size_t index;
    Tensor tensor;
};

/// A layer as the file describes it. A model is a layer that holds others.
struct LayerConfig {
    enum class Kind {
        Layer,
        Input,
        /// A function of tensors, such as `tf.concat` or `x + y`. It has no weights.
        Operation,
        /// A user's own class, even if it has the name of one of Keras'.
        Custom,
        Model,
        /// Applies its one inner layer to each step of a sequence.
        TimeDistributed,
    };

    QString name;
    QString type;
    Kind kind = Kind::Layer;
    /// The TensorFlow function that an operation of Keras 2 calls: `math.add`, or `raw_ops.Mul` for a bare
    /// op.
    QString function;
    Arguments options;
    /// The shape of the input that it was built for, where that is recorded.
    std::optional<Shape> builtFor;
    bool isTrainable = true;
    /// False for a Sequential model's input, which Keras does not list either.
    bool isListed = true;
    /// The same for every entry of a layer that several models share; else empty.
    QString sharedId;
    std::vector<CallConfig> calls;

    std::vector<LayerConfig> layers;
    std::vector<TensorReference> inputs;
    std::vector<TensorReference> outputs;

    /// Its own, not its inner layers', in the order in which Keras creates them.
    std::vector<Weight> weights;
};

/// What decides the meaning of some settings.
struct Dialect {
    /// Without a minor number, it stands for the last of its line.
    QVersionNumber version{2};
    /// The Keras that was no part of TensorFlow, up to 2.3.
    bool isStandalone = false;
    /// Theano flips the kernels of convolutions.
    bool isTheano = false;

    bool isSince(int major, int minor = 0) const;
};

/// Reads the description of a model of any version of Keras. References to calls are numbered from 0.
/// A subclassed model describes no layers, and gives one of the kind Custom.
LayerConfig parseModel(const QVariant& description);

/// Whether an object in a description is of one of Keras' own classes, as far as its `module` tells.
bool isOfKeras(const Arguments& entry);

/// Calls `visit` for the layer, and for all inside it.
void forEachLayer(LayerConfig& layer, const std::function<void(LayerConfig&)>& visit);

} // namespace tensorscope::keras
