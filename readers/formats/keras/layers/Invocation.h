#pragma once

#include "model/inference/Operation.h"
#include "readers/formats/keras/ModelConfig.h"
#include "readers/formats/keras/layers/Policy.h"

#include <map>

namespace tensorscope::keras {

using inference::Array;
using inference::Arrays;
using inference::Integers;

/// One call of a layer, as a node of the network holds it. The node's first operands are the call's tensors.
struct Binding {
    std::shared_ptr<const LayerConfig> layer;
    CallConfig call;
    Dialect dialect;
    /// For a tensor that carries a mask, the operand that is that mask.
    std::map<std::size_t, std::size_t> maskOperands;
};

/// A layer's settings and a call's arguments, by name. `parameters` lists those of the call in order, with
/// spaces between them, and after each its other spellings: `x axis|dim`.
Arguments boundArguments(const LayerConfig& layer, const CallConfig& call, const QString& parameters);

/// Stands for the mask of a tensor that has none, where only running the model tells.
Array noMask();
bool isMask(const Array& mask);

/// What a layer's function works with: its settings, its arguments and its weights.
class Invocation {
public:
    /// With outlines, only shapes are worked out, and no weight is read.
    enum class Mode { Values, Outline };

    Invocation(const Binding& binding, const QString& parameters, const inference::Operands& operands,
               Mode mode);

    const LayerConfig& layer() const { return *m_binding.layer; }
    const Dialect& dialect() const { return m_binding.dialect; }
    const Task& task() const { return m_operands.task; }
    bool isOutline() const { return m_mode == Mode::Outline; }
    /// The function must consume all of them.
    const Arguments& options() const { return m_options; }
    const QVariantList& positional() const { return m_binding.call.positional; }

    /// The dtype that the layer computes in, where the file says.
    std::optional<DType> policy() const { return m_policy; }
    /// As that dtype, or else as some float type.
    Array asComputed(const Array& x) const;

    /// A tensor, a number, or a list of them. Floats are cast as the policy asks.
    Array array(const QString& name) const;
    Array arrayFrom(const QVariant& argument) const;
    /// Without that cast.
    Array uncastArray(const QString& name) const;
    /// Each item of a list; none for an argument that is not given.
    Arrays arrays(const QString& name) const;
    /// Flattened. One that depends on a tensor is unknown in an outline.
    Integers integers(const QString& name) const;
    Array input() const { return array("inputs"); }

    /// The mask that an argument's first tensor carries.
    std::optional<Array> maskOn(const QVariant& argument) const;
    /// The mask that was passed as `name`, or else the one that the argument `tensor` carries.
    std::optional<Array> mask(const QString& name = "mask", const QString& tensor = "inputs") const;
    /// The mask that Keras hands on to the output. One that was passed by position is not.
    Array maskToPassOn() const;

    /// Weights are taken in the order in which Keras creates them, and cast as the policy asks.
    Array takeWeight();
    Array takeUncastWeight();
    /// Nothing if the setting switches the weight off.
    std::optional<Array> takeWeightIf(const QString& setting);
    /// For weights that only training uses.
    void skipOtherWeights();

    /// An argument or a weight that is left over means that the layer is not what it was taken for.
    void requireAllConsumed() const;

private:
    Array uncastFrom(const QVariant& argument) const;

    const Binding& m_binding;
    const inference::Operands& m_operands;
    Mode m_mode;
    Arguments m_options;
    std::optional<DType> m_policy;
    std::size_t m_weightsTaken = 0;
};

/// Whether an argument is Python's own numbers, which have no dtype, and not a tensor or an array.
bool isLiteral(const QVariant& argument);

/// For a use that the layer's function does not cover.
Error unsupportedUse(const QString& what);

} // namespace tensorscope::keras
