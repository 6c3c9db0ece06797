#pragma once

#include "model/inference/Network.h"
#include "readers/formats/keras/ModelConfig.h"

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

/// What a layer's function works with: its settings, its arguments and its weights.
class Invocation {
public:
    /// With outlines, only shapes are worked out, and no weight is read.
    enum class Mode { Values, Outline };

    Invocation(const Binding& binding, const inference::Operands& operands, Mode mode);

    const QString& type() const { return m_binding.layer->type; }
    const Dialect& dialect() const { return m_binding.dialect; }
    const Task& task() const { return m_operands.task; }
    bool isOutline() const { return m_mode == Mode::Outline; }
    /// The layer's settings, and the call's named arguments.
    const Options& options() const { return m_options; }

    /// The argument at `position`, or else the first that is given of `names`. Invalid if there is none.
    QVariant argument(qsizetype position, const QStringList& names = {}) const;
    const QVariantList& positional() const { return m_binding.call.positional; }
    /// A tensor, a number, or a list of them.
    Array array(const QVariant& argument) const;
    /// Each item of a list; none for an argument that is not given.
    Arrays arrays(const QVariant& argument) const;
    /// Flattened. One that depends on a tensor is unknown in an outline.
    Integers integers(const QVariant& argument) const;
    /// The tensors of the first argument.
    Arrays inputs() const;
    Array input() const { return inputs().front(); }
    /// The mask that was passed as `name`, or else the one that `argument` carries.
    std::optional<Array> maskOf(const QVariant& argument, const QString& name = "mask") const;

    /// Weights are taken in the order in which Keras creates them.
    Array takeWeight();
    /// Nothing if the setting switches the weight off.
    std::optional<Array> takeWeightIf(const QString& setting);
    /// Weights that are left over mean that the layer is not what it was taken for.
    void requireAllWeightsTaken() const;

private:
    const Binding& m_binding;
    const inference::Operands& m_operands;
    Mode m_mode;
    Options m_options;
    std::size_t m_weightsTaken = 0;
};

/// For a setting or an argument that the layer's function does not cover.
Error unsupportedUse(const QString& what);

} // namespace tensorscope::keras
