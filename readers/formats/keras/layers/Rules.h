#pragma once

#include "readers/formats/keras/layers/Invocation.h"

// What each class of layer computes. A class is one function, and one line in its family's table.
namespace tensorscope::keras {

/// What becomes of the mask that a layer's input carries.
enum class Masking { Drops, Keeps, KeepsInKeras2, KeepsInKeras3 };

struct Rule {
    using Function = std::function<Arrays(Invocation&)>;

    /// Gives shapes when it is given outlines, and values when it is given values.
    Function function;
    Masking masking = Masking::Drops;
    /// Those of its call, as boundArguments() takes them.
    QString parameters = "inputs";
    /// In place of `masking`: the masks of its first outputs.
    Function masks;
    bool readsMask = false;
    bool hasWeights = false;
    /// Set where the function gives only shapes, to say why.
    QString refusal;

    /// Empty where the rule cannot do that.
    inference::Operation operation(const Binding& binding, Invocation::Mode mode) const;
    /// Gives a mask, or noMask(), for each output that a layer can have.
    inference::Operation maskOperation(const Binding& binding) const;
    QVariant firstArgument(const Binding& binding) const;
};

using Rules = QHash<QString, Rule>;

/// An empty rule for a class that is not known.
Rule ruleFor(const LayerConfig& layer);
QStringList knownLayerTypes();
bool hasWeights(const LayerConfig& layer);
/// Whether its output has a mask even if its input has none.
bool makesMask(const LayerConfig& layer);
/// The tensors that a call takes the masks off, for all later calls too.
std::vector<TensorSlot> unmaskedBy(const LayerConfig& layer, const CallConfig& call, const Dialect& dialect);
/// The layer's class, or the function that an operation layer calls.
QString operationName(const LayerConfig& layer);

Rules activationRules();
Rules attentionRules();
Rules coreRules();
Rules mergeRules();
Rules normalizationRules();
Rules recurrentRules();
Rules spatialRules();

bool hasChannelsFirst(const Arguments& settings);
/// Applies the activation that `settings` has under `name`.
Array activate(Invocation& call, const Arguments& settings, const QString& name, const Array& x);
/// The end of a dense or convolutional layer: the bias on `axis` if there is one, then the activation.
Array biasAndActivate(Invocation& call, const Array& x, std::int64_t axis = -1);
/// As the layers ReLU and Softmax compute them.
Array rectified(const Arguments& settings, const Array& x);
Array maskedSoftmax(const Array& x, const Integers& axes, const std::optional<Array>& mask,
                    const Dialect& dialect);

} // namespace tensorscope::keras
